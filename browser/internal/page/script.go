package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const ownWorldName = "fovea"

func addScript(s devtools.Session, source, world string) devtools.Pending[cdppage.AddScriptToEvaluateOnNewDocumentResult] {
	return devtools.Send(s, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source: source, WorldName: world, RunImmediately: new(true),
	})
}

// AddScript runs one in the own world of each page of a session.
func AddScript(s devtools.Session, source string) { addScript(s, source, "") }

// Bind gives js/inspect a function by which it sends JSON to handle, which runs under the lock.
func Bind[P any](w *Window, s devtools.Session, name string, handle func(P)) {
	devtools.On(s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		var payload P
		if e.Name == name && json.Unmarshal([]byte(e.Payload), &payload) == nil {
			w.Update(func() { handle(payload) })
		}
	})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: name, ExecutionContextName: ownWorldName})
}

// Answer is the future result of a script. It is waited for once, or not at all.
type Answer[R any] struct {
	pending devtools.Pending[runtime.EvaluateResult]
}

func evaluate[R any](s devtools.Session, world runtime.ExecutionContextDescription, expression string) Answer[R] {
	return Answer[R]{devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: world.UniqueID, ReturnByValue: new(true), AwaitPromise: new(true), Silent: new(true),
	})}
}

// Wait returns the result.
func (a Answer[R]) Wait(ctx context.Context) (R, error) {
	var result R
	reply, err := a.pending.Wait(ctx)
	switch {
	case err != nil:
		return result, err
	case reply.ExceptionDetails != nil:
		return result, fmt.Errorf("%w: %s", errScript, reply.Result.Description)
	case len(reply.Result.Value) == 0:
		return result, nil
	}
	return result, json.Unmarshal(reply.Result.Value, &result)
}

// Evaluate runs an expression in the page's own world.
func Evaluate[R any](f *Frame, expression string) Answer[R] {
	return evaluate[R](f.Session, f.pageWorld, expression)
}

// Ask calls a function of js/inspect. The argument travels as JSON, so text stays text.
func Ask[R, A any](f *Frame, function string, argument A) Answer[R] {
	encoded, _ := json.Marshal(argument) // Arguments are plain data.
	return evaluate[R](f.Session, f.ownWorld, "fovea."+function+"("+string(encoded)+")")
}

// Inspect is Ask, waited for.
func Inspect[R, A any](ctx context.Context, f *Frame, function string, argument A) (R, error) {
	return Ask[R](f, function, argument).Wait(ctx)
}

// Run is Inspect for a function that returns nothing.
func Run[A any](ctx context.Context, f *Frame, function string, argument A) error {
	_, err := Inspect[Empty](ctx, f, function, argument)
	return err
}

// AwaitPaint returns once the document has drawn its next frame.
func (f *Frame) AwaitPaint(ctx context.Context) error { return Run(ctx, f, "nextFrame", Empty{}) }

// Survey is one question that was put to every document of a tab at once.
type Survey[R any] struct {
	Frames  []*Frame
	Answers []Answer[R]
	tab     *Tab
}

// AskEach puts to each document its own question.
func AskEach[R any](t *Tab, question func(*Frame) Answer[R]) Survey[R] {
	s := Survey[R]{tab: t, Frames: t.Frames()}
	for _, f := range s.Frames {
		s.Answers = append(s.Answers, question(f))
	}
	return s
}

// AskAll is Ask in every document.
func AskAll[R, A any](t *Tab, function string, argument A) Survey[R] {
	return AskEach(t, func(f *Frame) Answer[R] { return Ask[R](f, function, argument) })
}

// askWatchers calls a function of watch.js in every document.
func askWatchers[R, A any](t *Tab, function string, argument func(*Frame) A) Survey[R] {
	return AskEach(t, func(f *Frame) Answer[R] {
		encoded, _ := json.Marshal(argument(f)) // Arguments are plain data.
		return Evaluate[R](f, "window[Symbol.for('fovea')]?."+function+"("+string(encoded)+")")
	})
}

// Each passes on the answers, the main document's first. Embedded frames that go away or are
// too slow are left out.
func (s Survey[R]) Each(ctx context.Context, use func(*Frame, R)) error {
	embedded, cancel := context.WithTimeout(ctx, s.tab.window.Limits.Frame)
	defer cancel()
	for i, f := range s.Frames {
		isMain := f.ID == s.tab.MainFrameID()
		limit := embedded
		if isMain {
			limit = ctx
		}
		result, err := s.Answers[i].Wait(limit)
		switch {
		case err == nil:
			use(f, result)
		case isMain && !errors.Is(err, errScript):
			return err
		}
	}
	return context.Cause(ctx)
}

// SurveyOf is a Survey of one document.
func SurveyOf[R any](t *Tab, f *Frame, answer Answer[R]) Survey[R] {
	return Survey[R]{Frames: []*Frame{f}, Answers: []Answer[R]{answer}, tab: t}
}
