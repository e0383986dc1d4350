package browser

import (
	"context"
	"errors"
	"slices"
	"time"
)

// maskMargins are the CSS pixels around a secret, try after try. The last covers the whole frame.
var maskMargins = []int{2, 2, 60, 10_000}

var errUnmasked = errors.New("the page shows a secret that cannot be masked, so no picture was taken")

// maskOrder is the argument of fovea.mask.
type maskOrder struct {
	Spellings []string `json:"spellings"`
	Margin    int      `json:"margin"`
	// Stranger is set for a document that may not know every secret.
	Stranger bool `json:"stranger"`
	// Blind has frames of other origins covered whole, because one of them did not answer.
	Blind bool `json:"blind"`
}

// withSecretsMasked runs shoot while every secret that the tab shows is covered. A picture counts
// only if the covers that were laid before it still fit after it.
func (b *Browser) withSecretsMasked(ctx context.Context, t *tab, shoot func() error) error {
	defer nudgeIfStalled(t)()
	order := maskOrder{Spellings: b.options.Secrets.Spellings()}
	if len(order.Spellings) == 0 {
		return shoot()
	}
	for _, order.Margin = range maskMargins {
		if _, err := b.mask(ctx, t, &order); err != nil {
			return err
		}
		if err := shoot(); err != nil {
			return err
		}
		if held, err := b.mask(ctx, t, &order); held || err != nil {
			return err
		}
	}
	return errUnmasked
}

// mask covers the secrets in each document, and reports whether all were covered already.
func (b *Browser) mask(ctx context.Context, t *tab, order *maskOrder) (held bool, err error) {
	asked := askAll(b, t, func(f *frame) answer[bool] {
		own := *order
		own.Stranger = !b.mayKnowSecrets(f)
		return ask[bool](f, "mask", own)
	})
	held, answered, hasMain := true, 0, false
	err = asked.each(ctx, func(f *frame, wasCovered bool) {
		held, answered, hasMain = held && wasCovered, answered+1, hasMain || f.id == t.mainFrameID()
	})
	switch {
	case err != nil:
		return false, err
	case len(asked.frames) == 0 || asked.frames[0].id != t.mainFrameID():
		return false, errInterrupted // The tab is between two documents.
	case !hasMain:
		return false, errUnmasked
	case answered < len(asked.frames) && !order.Blind:
		order.Blind = true
		_, err = b.mask(ctx, t, order)
		return false, err
	}
	return held, nil
}

func (b *Browser) mayKnowSecrets(f *frame) bool {
	return !slices.ContainsFunc(b.options.Secrets.Names(), func(name string) bool {
		_, err := b.options.Secrets.Expand("{{"+name+"}}", f.origin, time.Now())
		return err != nil
	})
}
