// Package report turns a run folder, or the results of many runs, into a page that needs no
// server, network or script, and into JUnit XML.
package report

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

var (
	//go:embed *.html.tmpl
	pageSources embed.FS
	//go:embed report.css
	style string
)

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"base":         filepath.Base,
		"failures":     failures,
		"grouped":      grouped,
		"indent":       indent,
		"isCheck":      isCheck,
		"isWeb":        isWeb,
		"label":        label,
		"millis":       func(ms float64) string { return duration(ms, time.Millisecond) },
		"replayed":     isReplayed,
		"hasAfter":     hasAfter,
		"downloadLink": downloadLink,
		"seconds":      func(s float64) string { return duration(s, time.Second) },
		"style":        func() template.CSS { return template.CSS(style) },
		// The hash lets the content security policy allow this sheet and no other.
		"styleHash": func() string {
			sum := sha256.Sum256([]byte(style))
			return base64.StdEncoding.EncodeToString(sum[:])
		},
	}).ParseFS(pageSources, "*.html.tmpl"))
})

// Write builds report.html in the run folder dir, from nothing but that folder, and returns
// its absolute path. It holds one step in memory at a time.
func Write(dir string) (string, error) {
	record, err := history.Open(dir)
	if err == nil {
		record, err = record.WithoutPasswords()
	}
	if err != nil {
		return "", err
	}
	folder, err := os.OpenRoot(record.RunDir)
	if err != nil {
		return "", fmt.Errorf("open the run folder: %w", err)
	}
	defer folder.Close()
	p := &page{Record: record, folder: folder}
	return writePage(record.RunDir, "report.html.tmpl", p, &p.readErr)
}

// writePage makes a template the report in dir, and returns its path. It leaves the old report if
// the template's data has meanwhile put an error in failed.
func writePage(dir, name string, data any, failed *error) (string, error) {
	path := filepath.Join(dir, history.ReportFile)
	err := disk.Replace(path, func(w io.Writer) error {
		err := pages().ExecuteTemplate(w, name, data)
		return errors.Join(err, *failed)
	})
	if err != nil {
		return "", err
	}
	return path, nil
}

// page is what the template sees.
type page struct {
	*history.Record
	folder   *os.Root
	pictures int // shown so far
	readErr  error
	// task is that of the last step shown.
	task string
}

// EachStep streams the steps. A template cannot take an error from a range, so it is kept.
func (p *page) EachStep() iter.Seq[history.Step] {
	return func(yield func(history.Step) bool) {
		for step, err := range p.AllSteps() {
			if err != nil {
				p.readErr = err
				return
			}
			if !yield(step) {
				return
			}
		}
	}
}

// TroubledSteps returns the numbers of the steps in which an action failed.
func (p *page) TroubledSteps() []int {
	var numbers []int
	for step := range p.EachStep() {
		if failures(step) > 0 {
			numbers = append(numbers, step.Number)
		}
	}
	return numbers
}

// Turning are the steps that a run's header points to. Each is 0 if there is none.
type Turning struct {
	// Fault is where a run that is no success went wrong.
	Fault int
	// Handover is the first before which a recording gave way, and Why is the cause.
	Handover int
	Why      string
}

// Turning finds the step whose failure the run's reason gives, or else takes its last.
func (p *page) Turning() (found Turning) {
	for step := range p.EachStep() {
		if found.Handover == 0 && step.Handover != "" {
			found.Handover, found.Why = step.Number, step.Handover
		}
		if p.Status != history.Success && explains(step, p.Reason) {
			found.Fault = step.Number
		}
	}
	if p.Status != history.Success {
		found.Fault = cmp.Or(found.Fault, p.Last.Number)
	}
	return found
}

// explains reports whether a step met the cause with which a reason ends.
func explains(step history.Step, reason string) bool {
	_, cause, has := strings.Cut(reason, ": ")
	cause, _, _ = strings.Cut(cause, "; ")
	return has && cause != "" && (slices.ContainsFunc(step.Notices, func(notice string) bool { return strings.Contains(notice, cause) }) ||
		slices.ContainsFunc(step.Acts, func(act history.Act) bool { return act.Error != "" && strings.Contains(reason, act.Error) }))
}

// hasAfter is false for a replayed step after which no picture was taken, and which so has the one from before it.
func hasAfter(step history.Step) bool {
	return step.After != "" && (step.After != step.Before || !isReplayed(step))
}

func isReplayed(step history.Step) bool {
	return step.Model == history.Replayed || step.Model == history.Repeated
}

// downloadLink is the address of a download, from the report.
func downloadLink(path string) string {
	return history.DownloadsDir + "/" + url.PathEscape(filepath.Base(path))
}

// BeginsTask reports whether step belongs to another task than the last one shown. A check is
// a step by itself, and no task.
func (p *page) BeginsTask(step history.Step) bool {
	last := p.task
	if p.task = step.Task; isCheck(step) {
		p.task = ""
	}
	return p.task != "" && p.task != last
}

func isCheck(step history.Step) bool {
	return len(step.Acts) == 1 && typeOf(step.Acts[0]) == "check"
}

func failures(step history.Step) int {
	count := 0
	for _, act := range step.Acts {
		if act.Outcome == history.Refused {
			count++
		}
	}
	return count
}

func label(status history.Status) string {
	return strings.ReplaceAll(string(status), "_", " ")
}

// indent lays out JSON for reading, and returns "" for none or null.
func indent(data json.RawMessage) (string, error) {
	if len(data) == 0 || string(data) == "null" {
		return "", nil
	}
	var text bytes.Buffer
	err := json.Indent(&text, data, "", "  ")
	return text.String(), err
}

// isWeb reports whether address may become a link.
func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// grouped writes a number with a comma between its thousands.
func grouped(number int) string { return message.NewPrinter(language.English).Sprint(number) }

func duration(count float64, unit time.Duration) string {
	switch d := time.Duration(count * float64(unit)); {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	default:
		d = d.Round(time.Second)
		return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
	}
}
