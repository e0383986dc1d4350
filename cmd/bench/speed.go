package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/baseline"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

var (
	//go:embed pages/text.html
	text string
	//go:embed pages/reflow.html
	reflow string

	speedPages = []sitetest.Case{
		{Name: "plain", Page: sitetest.Plain},
		{Name: "text-heavy", Page: sitetest.Plain + text},
		{Name: "text-heavy, all redrawn by each click", Page: sitetest.Plain + text + reflow},
	}
	guardFlags = []string{"--secret", secretName, "--allow", "example.com"}
)

// warmUp is how many steps are left out while Chrome finishes starting.
const warmUp = 5

// step alternates its three contenders, so that a busy moment hits them alike.
func (b *bench) step(ctx context.Context) error {
	const clicks = warmUp + 25
	header("Page", "Bare", "fovea", "Ratio", "With a secret and an allow-list", "Added")
	for _, page := range speedPages {
		var bare, plain, guarded []time.Duration
		measure := func(into *[]time.Duration, flags ...string) error {
			steps, stale, err := b.clickLamp(ctx, page.Page, clicks, flags...)
			if err != nil || stale > 0 {
				return errors.Join(err, fmt.Errorf("%s: %d stale pictures", page.Name, stale))
			}
			*into = append(*into, steps[warmUp:]...)
			return nil
		}
		for range b.times(4) {
			steps, err := bareSteps(ctx, page.Page, clicks)
			if err = errors.Join(err, measure(&plain), measure(&guarded, guardFlags...)); err != nil {
				return err
			}
			bare = append(bare, steps[1+warmUp:]...)
		}
		row(page.Name, millis(median(bare)), millis(median(plain)), ratio(median(plain), median(bare)),
			millis(median(guarded)), added(median(guarded), median(plain)))
	}
	return nil
}

// bareSteps returns the time to the first capture, then that of each click and capture.
func bareSteps(ctx context.Context, page string, clicks int) (steps []time.Duration, err error) {
	site := sitetest.Serve(page)
	defer site.Close()
	began := time.Now()
	bare, err := baseline.Open(ctx, site.URL)
	if err != nil {
		return nil, err
	}
	for n := 0; n <= clicks && err == nil; n++ {
		if n > 0 {
			began = time.Now()
			err = bare.Click(ctx, pressGo.Pixel())
		}
		err = errors.Join(err, bare.Capture(ctx))
		steps = append(steps, time.Since(began))
	}
	return steps, errors.Join(err, bare.Close())
}

func (b *bench) start(ctx context.Context) error {
	header("Page", "Bare", "fovea", "Ratio")
	for _, page := range speedPages[:2] {
		site := sitetest.Serve(page.Page)
		var bare, ours []time.Duration
		for range b.times(15) {
			steps, bareErr := bareSteps(ctx, page.Page, 0)
			gaps, err := b.drive(ctx, site.URL, func(int, modeltest.Request) modeltest.Reply { return modeltest.Decide(succeed) })
			if err = errors.Join(bareErr, err); err != nil {
				site.Close()
				return err
			}
			bare, ours = append(bare, steps[0]), append(ours, gaps[0])
		}
		site.Close()
		row(page.Name, millis(median(bare)), millis(median(ours)), ratio(median(ours), median(bare)))
	}
	return nil
}

func (b *bench) settle(ctx context.Context) error {
	tries := b.times(100)
	header("What the click starts", "Tries", "Stale pictures", "Step")
	for _, page := range sitetest.Delays {
		steps, stale, err := b.clickLamp(ctx, page.Page, tries)
		if err != nil {
			return fmt.Errorf("%s: %w", page.Name, err)
		}
		row(page.Name, strconv.Itoa(tries), strconv.Itoa(stale), millis(median(steps)))
	}
	header("What the page keeps doing", "Clicks", "Missed or stale", "Step", "Added")
	var still time.Duration
	for _, page := range append(speedPages[:1:1], sitetest.Restless...) {
		steps, stale, err := b.clickLamp(ctx, page.Page, tries)
		if err != nil {
			return fmt.Errorf("%s: %w", page.Name, err)
		}
		if still == 0 {
			still = median(steps)
		}
		row(page.Name, strconv.Itoa(tries), strconv.Itoa(stale), millis(median(steps)), millis(median(steps)-still))
	}
	return nil
}
