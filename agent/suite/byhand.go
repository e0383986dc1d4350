package suite

import (
	"cmp"
	"context"
	"errors"
	"image"
	"maps"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/gesture"
	"github.com/fovea-agent/fovea/history"
)

// ErrDiscarded is the ending of a Recording that has left no test.
var ErrDiscarded = errors.New("no test was saved")

// Recording is a test that a person shows by hand.
type Recording struct {
	// Config needs a URL.
	Config engine.Config
	// Path is where the test goes unless the person names another place.
	Path string
	Seat engine.Seat
	// OnBegin is given the text that stands for {{unique}}, once the page is open.
	OnBegin func(unique string)
	// OnCheck is called for each Mark that has become a step.
	OnCheck func(Step)
}

// Record lets the person work until they Finish, or until ctx ends, which saves what they have done.
func Record(ctx context.Context, r Recording) (Saved, error) {
	if r.Config.URL == "" {
		return Saved{}, engine.BadInput(errors.New("give the page to begin on, such as --url http://localhost:3000"))
	}
	if err := CheckNewPath(r.Path); err != nil {
		return Saved{}, err
	}
	// The test will begin in just such a browser.
	r.Config.Frozen, r.Config.Browser.ProfileDir, r.Config.Browser.WatchesMessages = true, "", true
	session, err := engine.Open(ctx, "A test, recorded by hand", r.Config)
	if err != nil {
		return Saved{}, err
	}
	draft := NewDraft(session, r.Config)
	r.OnBegin(draft.Unique())
	saved, failure := r.follow(ctx, draft, session.Hands(r.Seat))
	if saved.Path == "" && !errors.Is(failure, ErrDiscarded) && session.Totals().Steps > 0 {
		saved, err = draft.Save(r.Path, "") // Their work outlives the window, and the browser.
		failure = errors.Join(failure, err)
	}
	end := engine.Outcome{Status: history.Stopped, Reason: "it was saved as " + saved.Path}
	if saved.Path == "" {
		failure = cmp.Or(failure, ErrDiscarded)
		end.Reason = failure.Error()
	}
	_, err = session.Close(end, nil)
	return saved, errors.Join(failure, err)
}

// follow returns neither a test nor an error if ctx ends first.
func (r Recording) follow(ctx context.Context, draft *Draft, hands *engine.Hands) (Saved, error) {
	lasting := context.WithoutCancel(ctx)
	hands.BeginTest(draft.Variables())
	for {
		maps.Copy(hands.Variables, draft.Variables())
		deed, err := hands.Next(ctx)
		switch order := deed.Order; {
		case err != nil:
		case order == nil:
			if err = draft.BeforeTurn(lasting); err == nil {
				err = hands.Play(ctx, deed)
			}
		case order.Kind == gesture.Mark:
			err = r.mark(lasting, draft, hands, *order)
		case order.Kind != gesture.Finish:
		case order.Accept:
			saved, err := draft.Save(cmp.Or(order.Path, r.Path), order.Text)
			if err == nil {
				return saved, nil
			}
			hands.Tell(err.Error())
		case ctx.Err() == nil:
			return Saved{}, ErrDiscarded
		default:
			return Saved{}, nil
		}
		if err != nil {
			return Saved{}, err
		}
	}
}

func (r Recording) mark(ctx context.Context, draft *Draft, hands *engine.Hands, g gesture.Gesture) error {
	box := action.Box{X: g.X, Y: g.Y, W: g.DX, H: g.DY}.Rect()
	step, err := draft.Check(ctx, Mark{Statement: g.Text, Boxes: []image.Rectangle{box}})
	switch {
	case errors.Is(err, ErrUnmarked):
		hands.Tell(err.Error())
	case err != nil:
		return err
	default:
		r.OnCheck(step)
	}
	return nil
}
