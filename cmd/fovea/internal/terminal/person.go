package terminal

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/browser/guard"
)

// echoTime is how long after an answer a further line is taken for a slip, and no question is shown.
const echoTime = time.Second

// Person is whoever sits at the terminal. It implements agent.Person, and is safe for concurrent use.
type Person struct {
	display *Display
	in      *bufio.Reader
	// keyboard is nil unless in is a file.
	keyboard *os.File
	// answered is when the last line came.
	answered time.Time
	// turn is held by the prompt on the screen, so that an answer goes to the question that was seen.
	turn chan struct{}
	// pending delivers the line being read. A read cannot be cancelled, so it may outlive its prompt.
	pending chan typed
}

type typed struct {
	text string
	err  error
}

// NewPerson returns the person who sees display and types into in.
func NewPerson(display *Display, in io.Reader) *Person {
	keyboard, _ := in.(*os.File)
	return &Person{display: display, in: bufio.NewReader(in), keyboard: keyboard, turn: make(chan struct{}, 1)}
}

// Answer shows the model's question, and waits for a line.
func (p *Person) Answer(ctx context.Context, question string) (string, error) {
	return p.prompt(ctx, p.display.paint(bold, "The model asks: ")+guard.Inert(question)+
		"\nType an answer, which the model will see, or act in the window and press Enter: ")
}

// Approve shows an irreversible action, and takes anything but a yes for a no.
func (p *Person) Approve(ctx context.Context, what string) (bool, error) {
	if shown := remote.ApprovalIn(ctx); shown.Action != "" {
		what = shown.ForPeople()
	}
	return p.agrees(ctx, p.display.paint(bold, "This cannot be undone: ")+guard.Inert(what)+"\nGo ahead?")
}

func (p *Person) agrees(ctx context.Context, question string) (bool, error) {
	reply, err := p.prompt(ctx, question+" [y/N] ")
	return strings.EqualFold(reply, "y") || strings.EqualFold(reply, "yes"), err
}

// AwaitEnter shows an instruction, and waits for the Enter key.
func (p *Person) AwaitEnter(ctx context.Context, instruction string) error {
	_, err := p.prompt(ctx, instruction+" ")
	return err
}

func (p *Person) prompt(ctx context.Context, text string) (string, error) {
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	}
	if err := p.discardTypedAhead(ctx); err != nil {
		return "", err
	}
	defer p.display.ask("\n" + text)()
	if p.pending == nil {
		p.pending = make(chan typed, 1)
		go func(pending chan<- typed) {
			text, err := p.in.ReadString('\n')
			pending <- typed{text, err}
		}(p.pending)
	}
	var reply typed
	select {
	case <-ctx.Done():
		reply.err = ctx.Err()
	case reply = <-p.pending:
		p.pending, p.answered = nil, time.Now()
	}
	if reply.err != nil {
		return "", reply.err
	}
	return strings.TrimSpace(reply.text), nil
}

// discardTypedAhead sees to it that nothing typed before a question counts for its answer.
func (p *Person) discardTypedAhead(ctx context.Context) error {
	if p.keyboard == nil {
		return nil
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(echoTime - time.Since(p.answered)):
	}
	if err := flushInput(p.keyboard); err != nil {
		return err
	}
	select {
	case <-p.pending:
		p.pending = nil
	default:
	}
	if p.pending == nil {
		p.in.Reset(p.keyboard)
	}
	return nil
}
