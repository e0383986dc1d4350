package browser

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

const (
	ownWorldName = "fovea"
	// frameLimit is how long an embedded frame, such as a busy advertisement, may hold up the rest.
	frameLimit = time.Second
)

var (
	//go:embed js/clock.js
	clockScript string
	//go:embed js/watch.js
	watchScript string
	//go:embed js/roots.js
	rootsScript string
	//go:embed js/inspect/*.js
	inspectFiles embed.FS
)

var inspectScript = sync.OnceValue(func() string {
	var script strings.Builder
	names, _ := fs.Glob(inspectFiles, "js/inspect/*.js")
	for _, name := range names {
		source, _ := inspectFiles.ReadFile(name) // Embedded files cannot fail to be read.
		script.Write(source)
	}
	return "(() => {'use strict';\n" + script.String() + "})();"
})

// pageScript is what runs in the page's own world. watch.js comes last, as it expects to be
// called by the page directly.
func (b *Browser) pageScript() string {
	if len(b.options.Secrets.Names()) > 0 {
		return rootsScript + watchScript
	}
	return watchScript
}

func addScript(s devtools.Session, source, world string) devtools.Pending[page.AddScriptToEvaluateOnNewDocumentResult] {
	return devtools.Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: source, WorldName: world, RunImmediately: new(true),
	})
}

// errScript marks an exception in one of our scripts, which an odd enough page can cause.
var errScript = errors.New("the page could not be inspected")

// answer is the future result of a script.
type answer[R any] struct {
	pending devtools.Pending[runtime.EvaluateResult]
}

func evaluate[R any](s devtools.Session, world runtime.ExecutionContextDescription, expression string) answer[R] {
	return answer[R]{devtools.Send(s, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, UniqueContextID: world.UniqueID, ReturnByValue: new(true), AwaitPromise: new(true), Silent: new(true),
	})}
}

func (a answer[R]) wait(ctx context.Context) (R, error) {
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

// askWatcher calls a function of watch.js.
func askWatcher[R any](f *frame, function string) answer[R] {
	return evaluate[R](f.session, f.pageWorld, "window[Symbol.for('fovea')]?."+function+"()")
}

// ask calls a function of js/inspect. The argument travels as JSON, so text stays text.
func ask[R, A any](f *frame, function string, argument A) answer[R] {
	encoded, _ := json.Marshal(argument) // Arguments are plain data.
	return evaluate[R](f.session, f.ownWorld, "fovea."+function+"("+string(encoded)+")")
}

// inspect is ask, waited for.
func inspect[R, A any](ctx context.Context, f *frame, function string, argument A) (R, error) {
	return ask[R](f, function, argument).wait(ctx)
}

// survey is one question that was put to every document of a tab at once.
type survey[R any] struct {
	tab     *tab
	frames  []*frame
	answers []answer[R]
}

func askAll[R any](b *Browser, t *tab, question func(*frame) answer[R]) survey[R] {
	s := survey[R]{tab: t, frames: b.framesOf(t)}
	for _, f := range s.frames {
		s.answers = append(s.answers, question(f))
	}
	return s
}

// each passes on the answers, the main document's first. Embedded frames that go away or are
// too slow are left out.
func (s survey[R]) each(ctx context.Context, use func(*frame, R)) error {
	embedded, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	for i, f := range s.frames {
		isMain := f.id == s.tab.mainFrameID()
		limit := embedded
		if isMain {
			limit = ctx
		}
		result, err := s.answers[i].wait(limit)
		switch {
		case err == nil:
			use(f, result)
		case isMain && !errors.Is(err, errScript):
			return err
		}
	}
	return context.Cause(ctx)
}

// done waits for a survey whose answers do not matter.
func (s survey[R]) done(ctx context.Context) error { return s.each(ctx, func(*frame, R) {}) }
