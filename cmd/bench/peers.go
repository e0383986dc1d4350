package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/history"
)

// flowRun is the measure of one run of a flow.
type flowRun struct {
	footprint
	// start runs from the start of the process to its first request to the model, if it made one.
	start time.Duration
	// flow runs from the request for the page to the site's receiving the result. So it holds no
	// imports, no launch of Chrome, and no wait after the last action.
	flow time.Duration
}

// contender is one way to get through a flow.
type contender struct {
	name string
	run  func(toolbox, context.Context, peerJob, flow) (flowRun, error)
	// record, if set, runs once beforehand in the same folder.
	record func(toolbox, context.Context, peerJob, flow) (flowRun, error)
}

var (
	foveaSingly    = contender{name: "fovea, one action a turn", run: toolbox.foveaSingly}
	foveaBatched   = contender{name: "fovea, default", run: toolbox.foveaBatched}
	foveaReplayed  = contender{name: "fovea replay", run: toolbox.foveaReplayed, record: toolbox.foveaRecorded}
	midsceneCached = contender{name: "Midscene, cached", run: toolbox.midsceneCached, record: toolbox.midsceneRecorded}

	livePeers = []contender{
		{name: "Playwright MCP", run: toolbox.playwrightMCP},
		{name: "Midscene", run: toolbox.midscenePlanned},
		{name: "Magnitude", run: toolbox.magnitude},
	}
	contenders = slices.Concat([]contender{foveaSingly, foveaBatched}, livePeers, []contender{foveaReplayed, midsceneCached})
)

func (b *bench) peers(ctx context.Context) error {
	box, err := b.openToolbox(ctx)
	if err != nil {
		return err
	}
	rounds := b.times(3)
	for _, f := range flows {
		counted, err := box.race(ctx, f, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		fmt.Printf("\n### %s, in %d actions\n", f.name, len(f.gestures()))
		if err := printRace(counted, rounds); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return nil
}

// race alternates the contenders, so that a busy moment hits them alike. It returns the runs that
// count, by contender, and says why any other does not.
func (t toolbox) race(ctx context.Context, f flow, rounds int) (map[string][]flowRun, error) {
	dir, err := os.MkdirTemp("", "fb")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	site := serveFlow(f)
	defer site.Close()
	attempt := func(run func(toolbox, context.Context, peerJob, flow) (flowRun, error)) (flowRun, error) {
		ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
		defer cancel()
		measured, err := run(t, ctx, t.job(dir, f.task, site.address()), f)
		took, verdict := site.judge(1)
		measured.flow = took
		return measured, errors.Join(err, verdict)
	}
	for _, each := range contenders {
		if each.record != nil {
			if _, err := attempt(each.record); err != nil {
				return nil, fmt.Errorf("recording for %s: %w", each.name, err)
			}
		}
	}
	counted := map[string][]flowRun{}
	for range rounds {
		for _, each := range contenders {
			switch measured, err := attempt(each.run); {
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case err != nil:
				fmt.Fprintf(os.Stderr, "A run of %s does not count: %v\n", each.name, err)
			default:
				counted[each.name] = append(counted[each.name], measured)
			}
		}
	}
	return counted, nil
}

func printRace(counted map[string][]flowRun, rounds int) error {
	medians := map[string]flowRun{}
	header("Tool", "Runs that count", "Flow", "Start to first request", "Whole process", "Peak memory", "Of that, private")
	for _, each := range contenders {
		runs := counted[each.name]
		if len(runs) == 0 {
			return fmt.Errorf("no run of %s counts", each.name)
		}
		m, start := medianRun(runs), "no request"
		if medians[each.name] = m; m.start != 0 {
			start = millis(m.start)
		}
		row(each.name, fmt.Sprintf("%d of %d", len(runs), rounds), millis(m.flow), start, millis(m.whole), megabytes(m.memory), megabytes(m.private))
	}
	best := medians[livePeers[0].name]
	for _, each := range livePeers {
		m := medians[each.name]
		best.flow, best.start, best.memory = min(best.flow, m.flow), min(best.start, m.start), min(best.memory, m.memory)
	}
	ours := medians[foveaSingly.name]
	header("The best peer's, over fovea's", "Ratio", "Goal")
	row("Flow, one action a turn", ratio(best.flow, ours.flow), "3x")
	row("Flow, fovea's default", ratio(best.flow, medians[foveaBatched.name].flow), "")
	row("Rerun with no model", ratio(medians[midsceneCached.name].flow, medians[foveaReplayed.name].flow), "8x")
	row("Start to first request", ratio(best.start, ours.start), "over 1x")
	row("Peak memory", ratio(best.memory, ours.memory), "3x")
	return nil
}

func medianRun(runs []flowRun) flowRun {
	var flows, starts, wholes []time.Duration
	var peaks, privates []int
	for _, run := range runs {
		flows, starts = append(flows, run.flow), append(starts, run.start)
		wholes, peaks, privates = append(wholes, run.whole), append(peaks, run.memory), append(privates, run.private)
	}
	return flowRun{flow: median(flows), start: median(starts), footprint: footprint{whole: median(wholes), memory: median(peaks), private: median(privates)}}
}

// runScripted runs a tool against a model that gives the replies in order. The tool must succeed
// with exactly that many requests, so a rerun that falls back on the model does not count.
func runScripted(j peerJob, replies []modeltest.Reply, command func(peerJob) *exec.Cmd) (flowRun, error) {
	var mu sync.Mutex
	var asked []time.Time
	endpoint := modeltest.Serve(func(request modeltest.Request) modeltest.Reply {
		if j.Cache && len(replies) > 0 {
			if reply, isAside := midsceneAside(request); isAside {
				return reply
			}
		}
		mu.Lock()
		defer mu.Unlock()
		if asked = append(asked, request.Received); len(asked) > len(replies) {
			return modeltest.Reply{Status: http.StatusBadRequest}
		}
		return replies[len(asked)-1]
	})
	defer endpoint.Close()
	j.BaseURL = endpoint.URL
	result, took, err := runTool(command(j))
	mu.Lock()
	defer mu.Unlock()
	switch {
	case err != nil:
		return flowRun{}, err
	case result.Status != history.Success || len(asked) != len(replies):
		return flowRun{}, fmt.Errorf("it ended as %s after %d requests of %d: %s", result.Status, len(asked), len(replies), result.Reason)
	case len(asked) == 0:
		return flowRun{footprint: took}, nil
	}
	return flowRun{footprint: took, start: asked[0].Sub(took.began)}, nil
}

func (t toolbox) foveaScripted(ctx context.Context, j peerJob, replies []modeltest.Reply, args ...string) (flowRun, error) {
	return runScripted(j, replies, func(j peerJob) *exec.Cmd { return t.fovea(ctx, j, foveaCoords, args...) })
}

func (t toolbox) foveaSingly(ctx context.Context, j peerJob, f flow) (flowRun, error) {
	return t.foveaScripted(ctx, j, foveaReplies(oneATurn(f)), "run", j.Task, "--max-actions", "1")
}

func (t toolbox) foveaBatched(ctx context.Context, j peerJob, f flow) (flowRun, error) {
	return t.foveaScripted(ctx, j, foveaReplies(f.turns), "run", j.Task)
}

func (j peerJob) recording() string { return filepath.Join(j.dir, "recorded") }

func (t toolbox) foveaRecorded(ctx context.Context, j peerJob, f flow) (flowRun, error) {
	return t.foveaScripted(ctx, j, foveaReplies(f.turns), "run", j.Task, "--out", j.recording())
}

func (t toolbox) foveaReplayed(ctx context.Context, j peerJob, _ flow) (flowRun, error) {
	return t.foveaScripted(ctx, j, nil, "replay", j.recording())
}

func (t toolbox) midsceneScripted(ctx context.Context, j peerJob, replies []modeltest.Reply) (flowRun, error) {
	return runScripted(j, replies, func(j peerJob) *exec.Cmd { return t.midscene(ctx, j, midsceneFamily) })
}

func (t toolbox) midscenePlanned(ctx context.Context, j peerJob, f flow) (flowRun, error) {
	return t.midsceneScripted(ctx, j, midsceneReplies(f))
}

func (t toolbox) midsceneRecorded(ctx context.Context, j peerJob, f flow) (flowRun, error) {
	j.Cache = true
	return t.midscenePlanned(ctx, j, f)
}

func (t toolbox) midsceneCached(ctx context.Context, j peerJob, _ flow) (flowRun, error) {
	j.Cache = true
	return t.midsceneScripted(ctx, j, nil)
}

func (t toolbox) magnitude(ctx context.Context, j peerJob, f flow) (flowRun, error) {
	return runScripted(j, magnitudeReplies(f), func(j peerJob) *exec.Cmd { return t.node(ctx, j, "magnitude.js") })
}
