package chrome

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// hiddenURL tells our hidden pages from tabs, where Chrome gives both one type.
const hiddenURL = "about:blank#hidden"

// IsTab reports whether a target is a page that a person could see.
func IsTab(info *target.Info) bool { return info.Type == "page" && info.URL != hiddenURL }

// hiddenPage is for work that DevTools has no command for. No site can reach it.
// Chrome makes one only while it has a tab, and ends it with our connection.
type hiddenPage struct {
	root, session devtools.Session
	id            target.ID
}

func (c *Chrome) openHiddenPage(ctx context.Context, within cdp.BrowserContextID) (*hiddenPage, error) {
	root := c.Conn.Session("")
	created, err := devtools.Call(ctx, root, target.CreateTarget, target.CreateTargetParams{
		URL: hiddenURL, BrowserContextID: within, Hidden: new(true), Background: new(true),
	})
	if err != nil {
		return nil, err
	}
	attached, err := devtools.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	if err != nil {
		devtools.Send(root, target.CloseTarget, target.CloseTargetParams(created))
		return nil, err
	}
	return &hiddenPage{root: root, session: c.Conn.Session(attached.SessionID), id: created.TargetID}, nil
}

// close returns once the page has gone, since a browser context must outlive its pages.
func (p *hiddenPage) close() {
	defer p.session.Forget()
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	devtools.Send(p.root, target.CloseTarget, target.CloseTargetParams{TargetID: p.id})
	for devtools.Send(p.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: p.id}).Err(ctx) == nil {
		time.Sleep(time.Millisecond)
	}
}

var errScript = errors.New("a script failed")

// evaluate returns a handle to the value of an expression.
func (p *hiddenPage) evaluate(ctx context.Context, expression string) (runtime.RemoteObjectID, error) {
	reply, err := devtools.Call(ctx, p.session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true)})
	return handleOf(reply.Result, reply.ExceptionDetails, err)
}

// callOn returns a handle to the result of a function, whose this is an object of the session.
func callOn[A any](ctx context.Context, s devtools.Session, this runtime.RemoteObjectID, function string, argument A) (runtime.RemoteObjectID, error) {
	encoded, err := json.Marshal(argument)
	if err != nil {
		return "", err
	}
	reply, err := devtools.Call(ctx, s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ObjectID: this, Arguments: []*runtime.CallArgument{{Value: encoded}}, AwaitPromise: new(true),
	})
	return handleOf(reply.Result, reply.ExceptionDetails, err)
}

func handleOf(result *runtime.RemoteObject, thrown *runtime.ExceptionDetails, err error) (runtime.RemoteObjectID, error) {
	switch {
	case err != nil:
		return "", err
	case thrown != nil:
		return "", fmt.Errorf("%w: %s", errScript, result.Description)
	}
	return result.ObjectID, nil
}
