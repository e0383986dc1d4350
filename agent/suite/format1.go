package suite

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/browser/slot"
)

const (
	lookInterval = 100 * time.Millisecond
	// With the evidence in place, what differs is more often a clock than something late, and
	// one part in this many of the patience is spent on it.
	hastePart    = 6
	longestTitle = 300
	longestPath  = 2000
)

// comparison is a view beside the baseline of format 1 that comes closest to it.
type comparison struct {
	seen view
	// closest is nil if there is no baseline.
	closest *baseline
	difference
}

func (c comparison) matches() bool { return c.closest != nil && c.isNone() }

// awaitMatch looks again while the screen may only be late.
func (t *testRun) awaitMatch(ctx context.Context, baselines []baseline) (found comparison, err error) {
	began, look := time.Now(), t.session.Refresh
	_, err = poll.Until(ctx, cmp.Or(t.options.Patience, defaultPatience), lookInterval, func() (_ bool, err error) {
		if err := look(ctx); err != nil {
			return false, err
		}
		look = t.session.Look
		found, err = closest(baselines, t.view(found.seen))
		return found.closest == nil || found.matches() || time.Since(began) >= t.patienceFor(found), err
	})
	if err != nil || found.closest == nil || found.matches() || found.seen.isFleeting() {
		return found, err
	}
	var wide comparison
	t.session.Secrets().Widened(func() {
		if err = look(ctx); err == nil {
			wide, err = closest(baselines, t.view(found.seen))
		}
	})
	if wide.matches() {
		return wide, err
	} else if wide.closest != nil {
		err = look(ctx) // The model is not to see those masks.
	}
	return found, err
}

// patienceFor is short where waiting could take from the model what it needs: it is shown the
// latest look alone, and a message may not last.
func (t *testRun) patienceFor(found comparison) time.Duration {
	patience := cmp.Or(t.options.Patience, defaultPatience)
	switch evidence := found.closest.Evidence; {
	case t.config.Frozen:
		return patience
	case found.seen.isFleeting():
		return 0
	case len(evidence) > 0 && !slices.ContainsFunc(evidence, found.regions.Overlaps):
		return patience / hastePart
	}
	return patience
}

func closest(baselines []baseline, seen view) (comparison, error) {
	best := comparison{seen: seen}
	for i := range baselines {
		d, err := baselines[i].compare(seen)
		if err != nil {
			return best, err
		}
		if best.closest == nil || d.isNone() || d.regions.Area() < best.regions.Area() {
			best.closest, best.difference = &baselines[i], d
		}
	}
	return best, nil
}

// view returns the latest look, with what came and went in an earlier view of the same check, so
// that looking again cannot make an error message go unnoticed.
func (t *testRun) view(earlier view) view {
	screen := t.session.Screen()
	page := screen.Tabs[screen.Current]
	address := strings.TrimPrefix(t.lasting(page.URL, longestPath), slot.Of(originName))
	v := view{
		Picture: pictureOf(screen.Frame), Vanished: earlier.Vanished, Events: earlier.Events, Tabs: len(screen.Tabs),
		Title: new(t.lasting(page.Title, longestTitle)), Path: &address, Today: new(t.today().Format(time.DateOnly)),
	}
	for _, crop := range screen.Crops {
		if crop.Vanished {
			v.Vanished = append(v.Vanished, pictureOf(crop.Frame))
		}
	}
	for _, e := range screen.Events {
		e.Subject, e.Value, e.Detail = t.lasting(e.Subject, longestPath), t.lasting(e.Value, longestPath), t.lasting(e.Detail, longestPath)
		v.Events = v.Events.with(e)
	}
	return v
}

// lasting makes a page's text fit to commit, and the same in the next run.
func (t *testRun) lasting(text string, limit int) string {
	origin := t.vars[originName]
	_, host, _ := strings.Cut(origin, "://") // Chrome titles a page without a title by this.
	general := strings.NewReplacer(origin, slot.Of(originName), host, slot.Of(originName), t.vars[UniqueName], slot.Of(UniqueName))
	return guard.Line(general.Replace(t.session.Secrets().Redact(text)), limit)
}
