package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
)

// timedRun runs a tool to its end, and fails unless the site has received the right data.
type timedRun func() (time.Duration, error)

// alternate runs fovea and Playwright in turn, so that a busy moment hits them alike, and prints the medians.
func alternate(rounds int, what string, fovea, playwright timedRun) error {
	var ours, theirs []time.Duration
	for range rounds {
		our, ourErr := fovea()
		their, theirErr := playwright()
		if err := errors.Join(ourErr, theirErr); err != nil {
			return err
		}
		ours, theirs = append(ours, our), append(theirs, their)
	}
	row(what, millis(median(ours)), millis(median(theirs)), ratio(median(theirs), median(ours)))
	return nil
}

func timeCommand(command *exec.Cmd) (time.Duration, error) {
	began := time.Now()
	output, err := command.CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", filepath.Base(command.Path), err, output)
	}
	return time.Since(began), nil
}

const confirmationCheck = "the page says that it is done"

// suiteJob is the argument of peers/suite.spec.js.
type suiteJob struct {
	// URLs has the address of each of flows.
	URLs     []string `json:"urls"`
	Copies   int      `json:"copies"`
	Chrome   string   `json:"chrome"`
	Viewport viewport `json:"viewport"`
	Out      string   `json:"out"`
}

// suite times whole processes, on one worker each.
func (b *bench) suite(ctx context.Context) error {
	box, err := b.openToolbox(ctx)
	if err != nil {
		return err
	}
	header("Tests", "fovea", "Playwright", "Ratio")
	return errors.Join(box.raceSuite(ctx, 1, b.times(3)), box.raceSuite(ctx, b.times(10), b.times(3)))
}

// raceSuite has that many copies of each flow as its tests.
func (t toolbox) raceSuite(ctx context.Context, copies, rounds int) error {
	dir, err := os.MkdirTemp("", "fb")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	theirs := suiteJob{Copies: copies, Chrome: t.chrome, Viewport: peerViewport, Out: filepath.Join(dir, "playwright")}
	var sites []*flowSite
	for _, f := range flows {
		site := serveFlow(f)
		defer site.Close()
		sites, theirs.URLs = append(sites, site), append(theirs.URLs, site.address())
	}
	if err := os.WriteFile(filepath.Join(dir, "flows.yaml"), testFile(sites, copies), 0o600); err != nil {
		return err
	}
	judged := func(command *exec.Cmd) (time.Duration, error) {
		took, err := timeCommand(command)
		for _, site := range sites {
			_, verdict := site.judge(copies)
			err = errors.Join(err, verdict)
		}
		return took, err
	}
	j := t.job(dir, "", sites[0].address())
	test := func(flags ...string) *exec.Cmd {
		return j.command(ctx, t.binary, append([]string{"test", "flows.yaml", "--workers", "1", "--chrome", j.Chrome, "--viewport", j.Viewport.String()}, flags...)...)
	}
	endpoint := modeltest.Serve(recordFlows())
	defer endpoint.Close()
	if _, err := judged(test("--base-url", endpoint.URL, "--model", j.Model, "--coords", foveaCoords)); err != nil {
		return fmt.Errorf("recording: %w", err)
	}
	encoded, _ := json.Marshal(theirs) // Strings and numbers always marshal.
	return alternate(rounds, strconv.Itoa(copies*len(flows)), func() (time.Duration, error) {
		return judged(test("--frozen"))
	}, func() (time.Duration, error) {
		runner := j.command(ctx, "node", filepath.Join(t.peers, "node_modules/playwright/cli.js"), "test", "--config", t.peers)
		runner.Env = append(runner.Env, "FOVEA_BENCH_JOB="+string(encoded))
		return judged(runner)
	})
}

func testFile(sites []*flowSite, copies int) []byte {
	text := fmt.Appendf(nil, "url: %s\ntests:\n", sites[0].address())
	for n := range copies {
		for _, site := range sites {
			text = fmt.Appendf(text, "  - name: %s %d\n    url: %s\n    steps:\n      - do: %s\n      - check: %s\n",
				site.name, n+1, site.address(), jsonString(site.task), confirmationCheck)
		}
	}
	return text
}

// recordFlows answers one worker: the turns of whichever flow is asked for, and then its check.
func recordFlows() func(modeltest.Request) modeltest.Reply {
	var mu sync.Mutex
	var replies []modeltest.Reply
	var confirmation action.Box
	return func(request modeltest.Request) modeltest.Reply {
		mu.Lock()
		defer mu.Unlock()
		for _, f := range flows {
			if len(replies) == 0 && filltest.Turn(request) != 0 && strings.Contains(request.Text(), f.task) {
				replies, confirmation = foveaReplies(f.turns), f.confirmation
			}
		}
		if len(replies) == 0 {
			box, _ := json.Marshal(confirmation) // Numbers always marshal.
			return modeltest.Reply{Text: fmt.Sprintf(`{"observed":"It says so.","holds":true,"evidence":[%s]}`, box)}
		}
		next := replies[0]
		replies = replies[1:]
		return next
	}
}

// sheet times whole processes, on one worker each. fovea's includes the first row, which the scripted model does.
func (b *bench) sheet(ctx context.Context) error {
	box, err := b.openToolbox(ctx)
	if err != nil {
		return err
	}
	header("Rows", "fovea", "Playwright", "Ratio")
	for _, rows := range []int{10, b.times(100)} {
		err := alternate(b.times(3), strconv.Itoa(rows), func() (time.Duration, error) {
			return b.timeFill(ctx, rows)
		}, func() (time.Duration, error) {
			return box.timeLoop(ctx, rows)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) timeFill(ctx context.Context, rows int) (time.Duration, error) {
	o, err := newFillSetup(rows, nil)
	if err != nil {
		return 0, err
	}
	defer o.close()
	began := time.Now()
	s, err := b.beginFill(ctx, o, "out")
	if err != nil {
		return 0, err
	}
	defer s.close()
	s.wait()
	took := time.Since(began)
	found, err := o.audit("out")
	if err == nil && found.saved != rows {
		err = fmt.Errorf("%d of %d rows were saved", found.saved, rows)
	}
	return took, err
}

func (t toolbox) timeLoop(ctx context.Context, rows int) (time.Duration, error) {
	o, err := newFillSetup(rows, nil)
	if err != nil {
		return 0, err
	}
	defer o.close()
	encoded, _ := json.Marshal(o.rows) // Strings always marshal.
	if err := os.WriteFile(o.path("rows.json"), encoded, 0o600); err != nil {
		return 0, err
	}
	took, err := timeCommand(t.node(ctx, t.job(o.dir, "", o.site.URL), "sheet.js"))
	saved := o.site.Saved()
	if len(saved) != rows {
		return 0, errors.Join(err, fmt.Errorf("the loop saved %d of %d rows", len(saved), rows))
	}
	for i, form := range saved {
		err = errors.Join(err, o.rows[i].Mismatch(form))
	}
	return took, err
}
