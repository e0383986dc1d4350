package page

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

// Part is a stretch of a document's answer: something of its own, or a frame that comes next.
type Part[R any] struct {
	Own   R        `json:"own"`
	Frame *Located `json:"frame"`
}

// Finding is a document's own part, with the root element of that document.
type Finding[R any] struct {
	Value R
	In    *Element
}

// Reading puts a question to a tab's documents one after another, closed shadow roots included.
type Reading[R any] struct {
	Tab      *Tab
	Question func(root *Element) Answer[[]Part[R]]
	// Patience is how long an embedded frame may take before it is left out.
	Patience time.Duration
}

// ReadAll is a Reading with one question for all, and the usual patience.
func ReadAll[R, A any](ctx context.Context, t *Tab, function string, argument A) ([]Finding[R], error) {
	return Reading[R]{t, func(root *Element) Answer[[]Part[R]] { return Ask[[]Part[R]](root.Frame, function, argument) }, t.window.Limits.Frame}.All(ctx)
}

// All returns the answers with each frame's in that frame's place.
func (r Reading[R]) All(ctx context.Context) ([]Finding[R], error) {
	f, err := r.Tab.Frame(r.Tab.MainFrameID())
	if err != nil {
		return nil, err
	}
	return r.document(ctx, &Element{Frame: f, Place: identity})
}

func (r Reading[R]) document(ctx context.Context, root *Element) ([]Finding[R], error) {
	found, err := Inspect[*Located](ctx, root.Frame, "root", Empty{})
	if err != nil || found == nil {
		return nil, err
	}
	root.become(found, root.Place)
	if _, err := root.openClosedRoots(ctx); err != nil {
		return nil, err
	}
	parts, err := r.Question(root).Wait(ctx)
	if err != nil {
		return nil, err
	}
	var findings []Finding[R]
	for _, p := range parts {
		if p.Frame == nil {
			findings = append(findings, Finding[R]{p.Own, root})
		} else {
			findings = append(findings, r.embedded(ctx, root.Sibling(p.Frame.ID), *p.Frame.Inner)...)
		}
	}
	return findings, context.Cause(ctx)
}

// embedded reads the document in a frame. One that goes away or is too slow has no part in the answer.
func (r Reading[R]) embedded(ctx context.Context, owner *Element, way Transform) []Finding[R] {
	ctx, cancel := context.WithTimeout(ctx, r.Patience)
	defer cancel()
	inner, _ := r.Tab.frameInside(ctx, owner)
	if inner == nil {
		return nil
	}
	findings, _ := r.document(ctx, &Element{Frame: inner, Place: owner.Place.then(way), Owner: owner})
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
func (e *Element) openClosedRoots(ctx context.Context) (opened bool, err error) {
	defer e.Frame.ReleaseHandles()
	for range deepestNesting {
		reply, err := devtools.Call(ctx, e.Frame.Session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: fmt.Sprintf("fovea.possibleHosts(%d)", e.ID), UniqueContextID: e.Frame.ownWorld.UniqueID, ObjectGroup: ownWorldName,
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
				if _, err := InspectNode[Empty](ctx, e.Frame, "adoptRoot", root.Value.BackendNodeID); err != nil {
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

// InspectNode is Inspect with a node that DevTools has named. The caller releases the frame's handles.
func InspectNode[R any](ctx context.Context, f *Frame, function string, node cdp.BackendNodeID) (result R, err error) {
	resolved, err := devtools.Call(ctx, f.Session, dom.ResolveNode, dom.ResolveNodeParams{
		BackendNodeID: node, ExecutionContextID: f.ownWorld.ID, ObjectGroup: ownWorldName,
	})
	if err != nil {
		return result, err
	}
	object := resolved.Object.ObjectID
	reply, err := devtools.Call(ctx, f.Session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "fovea." + function, ObjectID: object, Arguments: []*runtime.CallArgument{{ObjectID: object}},
	})
	if err != nil || len(reply.Result.Value) == 0 {
		return result, err
	}
	return result, json.Unmarshal(reply.Result.Value, &result)
}
