package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// part is a stretch of a document's answer: something of its own, or a frame that comes next.
type part[R any] struct {
	Own   R        `json:"own"`
	Frame *located `json:"frame"`
}

// finding is a document's own part, with the root element of that document.
type finding[R any] struct {
	value R
	in    *element
}

// reading puts a question to a tab's documents one after another, closed shadow roots included.
type reading[R any] struct {
	browser  *Browser
	tab      *tab
	question func(root *element) answer[[]part[R]]
	// patience is how long an embedded frame may take before it is left out.
	patience time.Duration
}

// all returns the answers with each frame's in that frame's place.
func (r reading[R]) all(ctx context.Context) ([]finding[R], error) {
	f, err := r.browser.frameOf(r.tab, r.tab.mainFrameID())
	if err != nil {
		return nil, err
	}
	return r.document(ctx, &element{frame: f, place: topLevel})
}

func (r reading[R]) document(ctx context.Context, root *element) ([]finding[R], error) {
	found, err := inspect[*located](ctx, root.frame, "root", empty{})
	if err != nil || found == nil {
		return nil, err
	}
	root.become(found, root.place)
	if _, err := root.openClosedRoots(ctx); err != nil {
		return nil, err
	}
	parts, err := r.question(root).wait(ctx)
	if err != nil {
		return nil, err
	}
	var findings []finding[R]
	for _, p := range parts {
		if p.Frame == nil {
			findings = append(findings, finding[R]{p.Own, root})
			continue
		}
		owner := &element{frame: root.frame, id: p.Frame.ID, box: root.place.outwardBox(p.Frame.Box), place: root.place, owner: root.owner}
		findings = append(findings, r.embedded(ctx, owner, *p.Frame.Portal)...)
	}
	return findings, context.Cause(ctx)
}

// embedded reads the document in a frame. One that goes away or is too slow has no part in the answer.
func (r reading[R]) embedded(ctx context.Context, owner *element, way portal) []finding[R] {
	ctx, cancel := context.WithTimeout(ctx, r.patience)
	defer cancel()
	inner, _ := r.browser.frameInside(ctx, r.tab, owner)
	if inner == nil {
		return nil
	}
	findings, _ := r.document(ctx, &element{frame: inner, place: owner.place.then(way), owner: owner})
	return findings
}

// serializedHost is what deep serialization says of an element.
type serializedHost struct {
	Value struct {
		ShadowRoot *struct {
			Value struct {
				BackendNodeID cdp.BackendNodeID `json:"backendNodeId"`
			} `json:"value"`
		} `json:"shadowRoot"`
	} `json:"value"`
}

// openClosedRoots tells js/inspect of the closed shadow roots in the element, which only DevTools can see.
func (e *element) openClosedRoots(ctx context.Context) (opened bool, err error) {
	defer e.frame.releaseHandles()
	for range deepestNesting {
		reply, err := devtools.Call(ctx, e.frame.session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: fmt.Sprintf("fovea.possibleHosts(%d)", e.id), UniqueContextID: e.frame.ownWorld.UniqueID, ObjectGroup: ownWorldName,
			SerializationOptions: &runtime.SerializationOptions{Serialization: runtime.SerializationOptionsSerializationDeep},
		})
		if err != nil || reply.ExceptionDetails != nil {
			return opened, err
		}
		var hosts []serializedHost
		if err := json.Unmarshal(reply.Result.DeepSerializedValue.Value, &hosts); err != nil {
			return opened, err
		}
		more := false
		for _, host := range hosts {
			if root := host.Value.ShadowRoot; root != nil {
				if _, err := inspectNode[empty](ctx, e.frame, "adoptRoot", root.Value.BackendNodeID); err != nil {
					return opened, err
				}
				opened, more = true, true
			}
		}
		if !more {
			break
		}
	}
	return opened, nil
}

// inspectNode is inspect with a node that DevTools has named. The caller releases the frame's handles.
func inspectNode[R any](ctx context.Context, f *frame, function string, node cdp.BackendNodeID) (result R, err error) {
	resolved, err := devtools.Call(ctx, f.session, dom.ResolveNode, dom.ResolveNodeParams{
		BackendNodeID: node, ExecutionContextID: f.ownWorld.ID, ObjectGroup: ownWorldName,
	})
	if err != nil {
		return result, err
	}
	object := resolved.Object.ObjectID
	reply, err := devtools.Call(ctx, f.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "fovea." + function, ObjectID: object, Arguments: []*runtime.CallArgument{{ObjectID: object}},
	})
	if err != nil || len(reply.Result.Value) == 0 {
		return result, err
	}
	return result, json.Unmarshal(reply.Result.Value, &result)
}
