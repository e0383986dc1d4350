package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/baseline"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/cmd/bench/tokens"
	"github.com/fovea-agent/fovea/history"
)

func (b *bench) long(ctx context.Context) error {
	const parts = 4
	steps := parts * b.times(250)
	site := sitetest.Serve(speedPages[2].Page)
	defer site.Close()
	meter := tokens.NewMeter()
	var uncounted error
	var memory []int
	var peak, private int
	var s *session
	s, err := b.begin(ctx, site.URL, func(n int, request modeltest.Request) modeltest.Reply {
		uncounted = errors.Join(uncounted, meter.Add(request))
		memory, peak = append(memory, memoryOf(s.command.Process.Pid, "VmRSS")), memoryOf(s.command.Process.Pid, "VmHWM")
		private = max(private, memoryOf(s.command.Process.Pid, "RssAnon"))
		return pressUntil(steps, n)
	})
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.succeed(); err != nil || uncounted != nil {
		return errors.Join(err, uncounted)
	}
	header("Steps", "Memory", "Input tokens", "Most", "After the shared prefix", "Most")
	for from := 1; from < steps; from += steps / parts {
		to := from + steps/parts
		row(fmt.Sprintf("%d to %d", from, to-1), megabytes(median(memory[from:to])),
			strconv.Itoa(median(meter.Total[from:to])), strconv.Itoa(slices.Max(meter.Total[from:to])),
			strconv.Itoa(median(meter.Uncached[from:to])), strconv.Itoa(slices.Max(meter.Uncached[from:to])))
	}
	opened, err := timeReport(ctx, s.runDir())
	fmt.Printf("\nMemory peaked at %s, and its private part at %s. The report of %d steps opened in %s.\n", megabytes(peak), megabytes(private), steps+1, millis(opened))
	return err
}

func megabytes(kibibytes int) string { return fmt.Sprintf("%.1f MB", float64(kibibytes)*1024/1e6) }

// timeReport loads a run's report in a running Chrome, up to its first picture.
func timeReport(ctx context.Context, runDir string) (time.Duration, error) {
	blank := sitetest.Serve("")
	defer blank.Close()
	bare, err := baseline.Open(ctx, blank.URL)
	if err != nil {
		return 0, err
	}
	began := time.Now()
	err = errors.Join(bare.Load(ctx, "file://"+filepath.Join(runDir, history.ReportFile)), bare.Capture(ctx))
	return time.Since(began), errors.Join(err, bare.Close())
}
