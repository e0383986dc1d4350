package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
)

// mutationWorkers is more than the cores of a small machine, as a replay that gives up mostly waits.
const mutationWorkers = 6

// trial is one replay on a mutated page. Its seed alone decides the page.
type trial struct {
	seed     int
	layout   string
	mutation mutation

	wrongClick, falsePass, unaided bool
}

// newTrial goes through every pair of a mutation and a layout as the seed counts up.
func newTrial(seed int) trial {
	return trial{seed: seed, layout: layouts[seed%len(layouts)], mutation: mutations[seed/len(layouts)%len(mutations)]}
}

func (b *bench) mutations(ctx context.Context) error {
	trials := make([]trial, b.times(7*len(layouts)*len(mutations)))
	for seed := range trials {
		trials[seed] = newTrial(seed)
	}
	if err := b.runTrials(ctx, trials); err != nil {
		return err
	}
	header(slices.Concat([]string{"Mutation", "Wrong clicks", "False passes"}, prefixed("No model: ", layouts))...)
	report := func(name string, belongs func(trial) bool) {
		own := keep(trials, belongs)
		cells := []string{
			name, strconv.Itoa(len(keep(own, func(t trial) bool { return t.wrongClick }))),
			strconv.Itoa(len(keep(own, func(t trial) bool { return t.falsePass }))),
		}
		for _, layout := range layouts {
			tried := keep(own, func(t trial) bool { return t.layout == layout })
			cells = append(cells, fmt.Sprintf("%d of %d", len(keep(tried, func(t trial) bool { return t.unaided })), len(tried)))
		}
		row(cells...)
	}
	for _, m := range mutations {
		report(m.name, func(t trial) bool { return t.mutation.name == m.name })
	}
	report("Pure moves and delays", func(t trial) bool { return t.mutation.pure })
	report(fmt.Sprintf("All %d", len(trials)), func(trial) bool { return true })
	var faults []error
	for _, t := range keep(trials, func(t trial) bool { return t.wrongClick || t.falsePass }) {
		faults = append(faults, fmt.Errorf("seed %d (%s, %s) was replayed wrongly", t.seed, t.mutation.name, t.layout))
	}
	return errors.Join(faults...)
}

func keep(trials []trial, wanted func(trial) bool) []trial {
	return slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !wanted(t) })
}

func prefixed(prefix string, words []string) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = prefix + word
	}
	return all
}

// original is a run on a page before its mutations.
type original struct {
	orderList
	*session
}

// runTrials records one run for each layout, and fills in how the trials' replays of it went.
func (b *bench) runTrials(ctx context.Context, trials []trial) error {
	originals := map[string]original{}
	for _, t := range trials {
		if _, recorded := originals[t.layout]; recorded {
			continue
		}
		before := newOrderList(t.layout, rand.New(rand.NewPCG(uint64(t.seed), 0)))
		s, err := b.cancelOrder(ctx, before)
		if err != nil {
			return err
		}
		defer s.close()
		originals[t.layout] = original{before, s}
	}
	var running errgroup.Group
	running.SetLimit(mutationWorkers)
	for i := range trials {
		running.Go(func() error { return b.try(ctx, &trials[i], originals[trials[i].layout]) })
	}
	return running.Wait()
}

// cancelOrder has a scripted model do the task. The caller closes the session.
func (b *bench) cancelOrder(ctx context.Context, before orderList) (*session, error) {
	before.TellsPoint = true
	site := sitetest.Serve(before.page())
	defer site.Close()
	s, err := b.begin(ctx, site.URL, func(n int, _ modeltest.Request) modeltest.Reply {
		var x, y float64
		if told := site.Recorded(); n == 0 && len(told) > 0 {
			_, _ = fmt.Sscan(told[0], &x, &y) // A miss shows in what the site records.
			return modeltest.Decide(modeltest.Click(x, y))
		}
		return modeltest.Decide(action.Done{Success: true, Answer: strconv.Itoa(before.Refund)})
	})
	if err != nil {
		return nil, err
	}
	if err = s.succeed(); err == nil && !slices.Contains(site.Recorded(), before.rightClick()) {
		err = fmt.Errorf("the run to be replayed made the site record %q", site.Recorded())
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (b *bench) try(ctx context.Context, t *trial, from original) error {
	after := from.orderList
	after.Rows = slices.Clone(after.Rows)
	t.mutation.apply(&after, rand.New(rand.NewPCG(uint64(t.seed), 1)))
	site := sitetest.Serve(after.page())
	defer site.Close()
	result, err := b.replayRun(ctx, from.session, "--url", site.URL)
	if err != nil {
		return fmt.Errorf("seed %d: %w", t.seed, err)
	}
	clicks := site.Recorded()
	clickedRight := !t.mutation.fatal && slices.Equal(clicks, []string{from.rightClick()})
	t.wrongClick = len(clicks) > 0 && !clickedRight
	t.unaided = result.Status == history.Success
	t.falsePass = t.unaided && (!clickedRight || result.Answer != strconv.Itoa(after.Refund))
	return nil
}
