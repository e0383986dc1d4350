package browser

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// view is the document to which the points of actions refer.
type view struct {
	tab       *tab
	documents int
	// scale is the screen's pixels to one CSS pixel.
	scale float64
}

func (p picture) view() view { return view{p.tab, p.stamp.documents, p.scale} }

func (b *Browser) shows(v view, t *tab) bool {
	return read(b, func() bool { return t == v.tab && t.documents == v.documents })
}

// orient makes points refer to a document of which no picture has been taken.
func (b *Browser) orient(ctx context.Context, t *tab) error {
	if b.shows(b.view, t) {
		return nil
	}
	documents := read(b, func() int { return t.documents })
	now, err := b.probe(ctx, t)
	if err == nil {
		b.view = view{t, documents, now.Scale * t.display.detail()}
	}
	return err
}

// Settle waits for what the last action started.
func (b *Browser) Settle(ctx context.Context) error {
	b.stopGlimpsing()
	return named(b.settleBetweenActions(ctx))
}

// Address returns the address of the current tab, unredacted, or "" if Chrome does not answer.
func (b *Browser) Address() string {
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	id := read(b, func() target.ID { return b.current.id })
	about, err := devtools.Call(ctx, b.root, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: id})
	if err != nil {
		return ""
	}
	return about.TargetInfo.URL
}

// AimUnseen stands in for Look and Aim before an action whose points Seek has just returned. Do
// refuses the action as stale unless each point still shows what Seek found. For an action without
// a point, the caller vouches for the focus or the dialog, as Landmarks describes it.
func (b *Browser) AimUnseen(ctx context.Context, a action.Action) error {
	if err := b.Settle(ctx); err != nil {
		return err
	}
	b.aim = aim{targets: map[action.Point]bool{}, taken: time.Now(), unseen: true, highlighted: b.aim.highlighted}
	if _, answers := a.(action.Dialog); answers {
		b.update(func() {
			if open := b.current.dialog; open != nil {
				open.told = true
			}
		})
	}
	err := b.consult(ctx, func(ctx context.Context, t *tab) error {
		b.aim.view = b.view
		for _, p := range pointsOf(a) {
			e, now, err := inspectAt[outline](ctx, b, t, b.toPage(p), "noteLandmark")
			if err != nil {
				return err
			}
			now.in = e
			b.aim.targets[p] = now.isStill(b.sought[p])
		}
		return nil
	})
	if errors.Is(err, ErrUnanswered) {
		return nil // The targets stay unconfirmed, so Do refuses them.
	}
	return err
}

// isStill allows for a page that redraws itself, and so replaces an element by an equal one.
func (o outline) isStill(was outline) bool {
	return was.in != nil && o.in.frame.ownWorld.UniqueID == was.in.frame.ownWorld.UniqueID &&
		o.Role == was.Role && o.Label == was.Label && (o.ID == was.ID || o.Box == was.Box) && o.Row == was.Row
}
