package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
	"github.com/fovea-agent/fovea/overlay/match"
)

// replayRun replays a session's run with no model, so a replay that hands over ends as Failed.
func (b *bench) replayRun(ctx context.Context, s *session, flags ...string) (history.Result, error) {
	command := exec.CommandContext(ctx, b.binary, append([]string{"replay", s.runDir(), "--headless", "--json"}, flags...)...)
	command.Env = s.command.Env
	output, exit := command.Output()
	var result history.Result
	if json.Unmarshal(output, &result) != nil || (result.Status != history.Success && result.Status != history.Failed) {
		return result, errors.Join(exit, fmt.Errorf("the replay ended with %s", output))
	}
	return result, nil
}

func (b *bench) replay(ctx context.Context) error {
	header("Page", "Bare", "Replayed", "Ratio", "Finding a patch", "Finding a row")
	for _, page := range speedPages[:2] {
		if err := b.replayPage(ctx, page); err != nil {
			return fmt.Errorf("%s: %w", page.Name, err)
		}
	}
	return nil
}

// replayPage alternates its two contenders, so that a busy moment hits them alike.
func (b *bench) replayPage(ctx context.Context, page sitetest.Case) error {
	const clicks = warmUp + 25
	site := sitetest.Serve(page.Page)
	defer site.Close()
	s, err := b.begin(ctx, site.URL, func(n int, _ modeltest.Request) modeltest.Reply {
		return pressUntil(clicks, n)
	})
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.succeed(); err != nil {
		return err
	}
	var bare, replayed []time.Duration
	for range b.times(4) {
		theirs, bareErr := bareSteps(ctx, page.Page, clicks)
		ours, err := b.replayedSteps(ctx, s)
		if err = errors.Join(bareErr, err); err != nil {
			return err
		}
		bare, replayed = append(bare, theirs[1+warmUp:]...), append(replayed, ours[warmUp:]...)
	}
	screen, err := lastScreen(s.runDir())
	if err != nil {
		return err
	}
	patch, patchErr := b.timeSearch(screen, image.Rect(51, 3, 147, 35))
	band, bandErr := b.timeSearch(screen, image.Rect(1, 9, 1257, 29))
	row(page.Name, millis(median(bare)), millis(median(replayed)), ratio(median(replayed), median(bare)), millis(patch), millis(band))
	return errors.Join(patchErr, bandErr)
}

// replayedSteps returns the time from the start of each replayed step to that of the next.
func (b *bench) replayedSteps(ctx context.Context, s *session) ([]time.Duration, error) {
	result, err := b.replayRun(ctx, s)
	if err != nil || result.Status != history.Success {
		return nil, errors.Join(err, fmt.Errorf("the replay failed: %s", result.Reason))
	}
	record, err := history.Open(result.RunDir)
	if err != nil {
		return nil, err
	}
	var gaps []time.Duration
	var last time.Time
	for step, err := range record.AllSteps() {
		if err != nil {
			return nil, err
		}
		gaps, last = append(gaps, step.Started.Sub(last)), step.Started
	}
	return gaps[1:], nil
}

func lastScreen(runDir string) (*image.YCbCr, error) {
	record, err := history.Open(runDir)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(runDir, record.Last.After))
	if err != nil {
		return nil, err
	}
	return pixelsOf(overlay.NewFrame(data))
}

func pixelsOf(frame *overlay.Frame, err error) (*image.YCbCr, error) {
	if err != nil {
		return nil, err
	}
	return frame.Pixels()
}

// timeSearch encodes a part of a screen by itself, off the screen's JPEG grid, and looks for it.
func (b *bench) timeSearch(screen *image.YCbCr, part image.Rectangle) (time.Duration, error) {
	patch, err := pixelsOf(overlay.FrameOf(screen.SubImage(part)))
	if err != nil {
		return 0, err
	}
	times := make([]time.Duration, b.times(50))
	for i := range times {
		began := time.Now()
		at, presence := match.Find(screen, patch)
		if times[i] = time.Since(began); presence != match.Unique || at != part.Min {
			return 0, fmt.Errorf("the patch at %v was not found there", part)
		}
	}
	return median(times), nil
}
