// Package terminal shows a run's progress and its ending, and asks the person at the keyboard.
// Whatever a page or a model wrote is made inert before it is printed.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
)

const (
	frameTime = 100 * time.Millisecond
	// longWait is how long an activity must last to earn a line in a log.
	longWait    = 3 * time.Second
	maxLineText = 400
	clearLine   = "\r\x1b[K"
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// style is the parameter of an ANSI colour sequence.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// Display writes progress for a person. On a terminal it keeps a status line under the text;
// elsewhere it writes plain lines. It is safe for concurrent use.
type Display struct {
	// Terse leaves out steps and what is being done. It is set before any is shown.
	Terse bool

	out    io.Writer
	colour bool
	// width returns the terminal's columns, and is nil when out is no terminal.
	width func() int

	mu    sync.Mutex
	doing string
	since time.Time
	// timer next shows what is being done. It is nil while nothing is.
	timer *time.Timer
	drawn bool
	// bar is a fill's progress, which stands before what is being done. Logs last had it at logged.
	bar    string
	logged time.Time
	// withheld is not nil while a question waits for its answer, and has the text that came since.
	withheld *strings.Builder
	// lastStep has the actions that an ending may quote.
	lastStep history.Step
}

// New returns a display on out, which is usually stderr.
func New(out io.Writer) *Display {
	d := &Display{out: out}
	if file, ok := out.(*os.File); ok && IsTerminal(file) && os.Getenv("TERM") != "dumb" && enableANSI(file) {
		d.colour = os.Getenv("NO_COLOR") == ""
		d.width = func() int {
			if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
				return columns
			}
			return 80
		}
	}
	return d
}

// IsTerminal reports whether a person is at the other end of file.
func IsTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}

// Doing says what is going on now, until the next call or Idle.
func (d *Display) Doing(what string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.show(what)
}

func (d *Display) show(what string) {
	if d.Terse {
		return
	}
	d.stop()
	d.doing, d.since = line(what), time.Now()
	if d.width == nil {
		d.timer = time.AfterFunc(longWait, d.tick)
		return
	}
	d.timer = time.AfterFunc(frameTime, d.tick)
	d.draw()
}

// Idle takes the status line away.
func (d *Display) Idle() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stop()
}

// Note prints a remark.
func (d *Display) Note(text string) {
	d.print(guard.Inert(text) + "\n")
}

// Warn prints something that the person should know.
func (d *Display) Warn(text string) {
	d.print(d.paint(yellow, "warning: ") + guard.Inert(text) + "\n")
}

// Error prints why a command failed.
func (d *Display) Error(err error) {
	d.Idle()
	d.print(d.paint(red, "fovea: ") + guard.Inert(err.Error()) + "\n")
}

func (d *Display) print(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.erase()
	d.write(text)
	if d.timer != nil && d.width != nil {
		d.draw()
	}
}

// ask prints a question, and keeps other workers from drawing over it until answered is called.
func (d *Display) ask(question string) (answered func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stop()
	d.write(question)
	d.withheld = &strings.Builder{}
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		text := d.withheld.String()
		d.withheld = nil
		d.write("\n" + text)
	}
}

func (d *Display) tick() {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.timer == nil:
	case d.width != nil:
		d.draw()
		d.timer.Reset(frameTime)
	case time.Since(d.since) >= longWait:
		d.write("     " + d.doing + "...\n")
	}
}

func (d *Display) stop() {
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
	}
	d.erase()
}

func (d *Display) draw() {
	if d.withheld != nil {
		return
	}
	frame := spinner[time.Now().UnixMilli()/frameTime.Milliseconds()%int64(len(spinner))]
	status := fmt.Sprintf("  %c  %s%s", frame, d.bar, d.doing)
	if waited := time.Since(d.since).Truncate(time.Second); waited > 0 {
		status += " " + waited.String()
	}
	// A line that wraps could not be erased.
	d.write(clearLine + d.paint(faint, runewidth.Truncate(status, d.width()-1, "…")))
	d.drawn = true
}

func (d *Display) erase() {
	if d.drawn {
		d.write(clearLine)
		d.drawn = false
	}
}

// write drops errors: a run goes on when nobody reads its progress.
func (d *Display) write(text string) {
	if d.withheld != nil {
		d.withheld.WriteString(text)
		return
	}
	_, _ = io.WriteString(d.out, text)
}

func (d *Display) paint(s style, text string) string {
	if !d.colour {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line makes a page's or a model's text one inert line of bounded length.
func line(text string) string {
	return guard.Line(strings.TrimSpace(text), maxLineText)
}
