package page

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// SearchObjects calls a function in the page's own world with all the objects that live there, and an argument.
// Chrome collects the garbage for it, so it is for what no cheaper question can tell.
func SearchObjects[R, A any](ctx context.Context, f *Frame, script string, argument A) (result R, err error) {
	defer f.ReleaseHandles()
	root, err := devtools.Call(ctx, f.Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "({}).__proto__", UniqueContextID: f.pageWorld.UniqueID, ObjectGroup: ownWorldName,
	})
	if err != nil {
		return result, err
	}
	all, err := devtools.Call(ctx, f.Session, runtime.QueryObjects, runtime.QueryObjectsParams{PrototypeObjectID: root.Result.ObjectID, ObjectGroup: ownWorldName})
	if err != nil {
		return result, err
	}
	encoded, _ := json.Marshal(argument) // Arguments are plain data.
	reply, err := devtools.Call(ctx, f.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: script, ObjectID: all.Objects.ObjectID, ReturnByValue: new(true), Silent: new(true),
		Arguments: []*runtime.CallArgument{{ObjectID: all.Objects.ObjectID}, {Value: encoded}},
	})
	switch {
	case err != nil:
		return result, err
	case reply.ExceptionDetails != nil:
		return result, fmt.Errorf("%w: %s", errScript, reply.Result.Description)
	}
	return result, json.Unmarshal(reply.Result.Value, &result)
}
