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

// HiddenPage is for work that DevTools has no command for. No site can reach it.
// Chrome makes one only while it has a tab, and ends it with our connection.
type HiddenPage struct {
	Session devtools.Session
	root    devtools.Session
	id      target.ID
}

func (c *Chrome) openHiddenPage(ctx context.Context, within cdp.BrowserContextID) (*HiddenPage, error) {
	return c.openPage(ctx, target.CreateTargetParams{BrowserContextID: within, Hidden: new(true)})
}

// OpenBackgroundTab is for work that Chrome does only in a real tab, such as printing.
func (c *Chrome) OpenBackgroundTab(ctx context.Context, within cdp.BrowserContextID) (*HiddenPage, error) {
	return c.openPage(ctx, target.CreateTargetParams{BrowserContextID: within})
}

func (c *Chrome) openPage(ctx context.Context, wish target.CreateTargetParams) (*HiddenPage, error) {
	root := c.Conn.Session("")
	wish.URL, wish.Background = hiddenURL, new(true)
	created, err := devtools.Call(ctx, root, target.CreateTarget, wish)
	if err != nil {
		return nil, err
	}
	attached, err := devtools.Call(ctx, root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	if err != nil {
		devtools.Send(root, target.CloseTarget, target.CloseTargetParams(created))
		return nil, err
	}
	return &HiddenPage{root: root, Session: c.Conn.Session(attached.SessionID), id: created.TargetID}, nil
}

// Close returns once the page has gone, since a browser context must outlive its pages.
func (p *HiddenPage) Close() {
	defer p.Session.Forget()
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	devtools.Send(p.root, target.CloseTarget, target.CloseTargetParams{TargetID: p.id})
	for devtools.Send(p.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: p.id}).Err(ctx) == nil {
		time.Sleep(time.Millisecond)
	}
}

var errScript = errors.New("a script failed")

// evaluate returns a handle to the value of an expression.
func (p *HiddenPage) evaluate(ctx context.Context, expression string) (runtime.RemoteObjectID, error) {
	reply, err := devtools.Call(ctx, p.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true)})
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
