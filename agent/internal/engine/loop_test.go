package engine

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fovea-agent/fovea/agent/model/apispec"
	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/sitetest"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

func TestARequestShowsPixelsAndNoPageText(t *testing.T) {
	tr := newTrial(t, sitetest.Plain+`<title>Lamp</title><p style="--x:0;--y:300">marmalade</p>`)
	tr.run(func(n int, _ modeltest.Request) modeltest.Reply {
		if n == 0 {
			return modeltest.Reply{Text: `{"previous":"none","rationale":"Press it.","plan":["press","report"],"notes":"lamp was red","actions":[` +
				string(action.Marshal(press)) + `]}`}
		}
		if steps, _ := os.ReadFile(filepath.Join(tr.config.Out, "steps.jsonl")); !strings.Contains(string(steps), "Press it.") {
			t.Error("the step was not written before the next request")
		}
		return decide(succeed)
	})
	tr.wantEnding(history.Success, "")
	tr.wantTold(1, `"Lamp" at "`+tr.site.URL)
	tr.wantTold(1, "Plan: press")
	if text := tr.requests[1].Text(); strings.Contains(text, "marmalade") || !strings.Contains(text, "lamp was red") {
		t.Errorf("the request's text is:\n%s", text)
	}
	pictures, lamp := tr.pictures(1), sitetest.Lamp
	if len(pictures) != 2 || pictures[0].Bounds().Size() != image.Pt(640, 360) ||
		sitetest.Hue(pictures[0], lamp.X/2, lamp.Y/2) != "red" || sitetest.Hue(pictures[1], lamp.X, lamp.Y) != "green" {
		t.Error("want the old screen at half size, then the new one")
	}
	if frames, _ := os.ReadDir(filepath.Join(tr.result.RunDir, "frames")); len(frames) != 2 {
		t.Errorf("%d frames are stored, want 2", len(frames))
	}
	apispec.Check(t, tr.requests[1])
}

func TestRequestsShareTheirPrefixAndLevelOff(t *testing.T) {
	tr := newTrial(t, counter)
	tr.config.History, tr.config.MaxSteps = 4, 20
	tr.play(decide(press))
	tr.wantEnding(history.Stopped, "--max-steps")
	if clicks := len(tr.site.Recorded()); clicks != 20 {
		t.Fatalf("%d clicks, want 20: one changed digit is a change", clicks)
	}
	if before, after := tr.requests[2].Texts(), tr.requests[3].Texts(); !slices.Equal(before[:3], after[:3]) {
		t.Errorf("the prefix changed from %q to %q", before[:3], after[:3])
	}
	if early, late := len(tr.requests[4].Text()), len(tr.requests[19].Text()); late > early+150 {
		t.Errorf("the request grew from %d to %d bytes", early, late)
	}
}

func TestDoneCountsOnlyInATurnThatChangedNothing(t *testing.T) {
	tr := newTrial(t, counter)
	tr.play(decide(press, action.Done{Success: true, Answer: "unseen"}),
		decide(action.Collect{Items: []string{"a", "b", "a"}}, succeed))
	tr.wantEnding(history.Success, "")
	tr.wantTold(1, "`done` was ignored")
	if tr.result.Answer != "all done" || !slices.Equal(tr.result.Collected, []string{"a", "b"}) ||
		!strings.HasPrefix(tr.steps()[1].Collected[0].URL, tr.site.URL) {
		t.Errorf("result = %+v", tr.result)
	}
}

func TestWithoutAStartPageTheModelPicksOne(t *testing.T) {
	tr := newTrial(t, counter)
	tr.config.URL, tr.task = "", "press the button at "+tr.site.URL
	tr.play(decide(action.Goto{URL: tr.site.URL}), decide(press), decide(action.Done{Answer: "it only counts"}))
	tr.wantEnding(history.Failed, "")
	tr.wantRecorded("1")
}

func TestAnUnusableReplyGoesBackWithItsCauseAndDoesNothing(t *testing.T) {
	tr := newTrial(t, counter)
	half := decide(press)
	half.CutOff = true
	tr.play(decide(press, modeltest.Click(5000, 20)), half, decide(press),
		modeltest.Reply{Text: `{"previous":"none"}`}, modeltest.Reply{Refusal: "I cannot"}, modeltest.Reply{Text: " "})
	tr.wantEnding(history.Stopped, "--max-failures")
	tr.wantRecorded("1")
	tr.wantTold(1, "5000")
	tr.wantTold(2, "cut")
	tr.wantTold(4, "actions")
	if len(tr.requests) != 3+DefaultMaxFailures {
		t.Errorf("%d requests", len(tr.requests))
	}
}

func TestAChangedTargetDropsTheRestOfTheTurn(t *testing.T) {
	tr := newTrial(t, counter+`<dialog id=d style="--x:0;--y:0">Subscribe</dialog><script>whenReleased(() => d.showModal())</script>`)
	tr.run(func(n int, _ modeltest.Request) modeltest.Reply {
		if n == 0 && tr.site.Release() {
			return decide(press, action.Reload{})
		}
		return decide(succeed)
	})
	tr.wantRecorded("released")
	tr.wantTold(1, "changed at that point")
	if acts := tr.steps()[0].Acts; acts[0].Outcome != history.Refused || acts[1].Outcome != history.Skipped {
		t.Errorf("acts = %+v", acts)
	}
}

func TestAModelThatRepeatsADeadClickIsToldThenStopped(t *testing.T) {
	tr := newTrial(t, `<button style="--x:0;--y:0">Dead</button>`)
	tr.play(decide(press))
	tr.wantEnding(history.Stopped, "stuck")
	tr.wantTold(len(tr.requests)-1, "Do something else")
	if len(tr.requests) > 6 {
		t.Errorf("%d requests", len(tr.requests))
	}
}

func TestARunStopsWithinTenTurnsOfAStillScreen(t *testing.T) {
	tr := newTrial(t, `<input autofocus>`)
	tr.run(func(n int, _ modeltest.Request) modeltest.Reply {
		time.Sleep(100 * time.Millisecond) // The caret blinks meanwhile.
		return decide(action.Hover{Point: action.Point{X: 500, Y: float64(100 + n)}})
	})
	tr.wantEnding(history.Stopped, "did not change")
	if len(tr.requests) > 10 {
		t.Errorf("%d requests", len(tr.requests))
	}
}

func TestTheTimeLimitEndsAWaitAndLeavesAReport(t *testing.T) {
	tr := newTrial(t, counter)
	tr.config.Timeout = 3 * time.Second
	tr.play(decide(action.Wait{Seconds: 60}))
	tr.wantEnding(history.Stopped, "--timeout")
	if _, err := os.Stat(filepath.Join(tr.result.RunDir, history.ReportFile)); err != nil {
		t.Error(err)
	}
}

func TestCancellingKeepsTheFinishedSteps(t *testing.T) {
	tr := newTrial(t, counter)
	var cancel context.CancelFunc
	tr.ctx, cancel = context.WithCancel(t.Context())
	defer cancel()
	tr.run(func(n int, _ modeltest.Request) modeltest.Reply {
		if n == 0 {
			return decide(press)
		}
		cancel()
		return modeltest.Reply{Fault: modeltest.Stall}
	})
	tr.wantEnding(history.Stopped, "interrupted")
	if steps := tr.steps(); len(steps) != 1 {
		t.Errorf("%d steps", len(steps))
	}
}

func TestOtherCoordinateSystemsSpanThePictureWithItsGutter(t *testing.T) {
	for units, scale := range map[overlay.Units]float64{overlay.Thousandths: 1000, overlay.Fractions: 1} {
		t.Run(string(units), func(t *testing.T) {
			tr := newTrial(t, `<button style="--x:1240;--y:690; width:12px; height:12px" onclick="record('hit'); this.remove()"></button>`)
			tr.config.Coords = units
			tr.play(decide(modeltest.Click(1246.0/1312*scale, 696.0/736*scale)), decide(succeed))
			tr.wantRecorded("hit")
		})
	}
}

func TestAStartThatFailsLeavesNoRunFolder(t *testing.T) {
	tr := newTrial(t, counter)
	tr.site.Close()
	tr.config.Out = filepath.Join(tr.config.Out, "run")
	tr.play(decide(succeed))
	tr.wantEnding(history.Errored, "cannot open")
	if _, err := os.Stat(tr.config.Out); !errors.Is(err, os.ErrNotExist) || len(tr.requests) > 0 {
		t.Errorf("the folder: %v; %d requests", err, len(tr.requests))
	}
}

func TestAPastTurnShowsATypedTextWithItsSpaces(t *testing.T) {
	tr := newTrial(t, `<input style="--x:0;--y:0">`)
	tr.play(decide(action.Type{Point: &action.Point{X: 100, Y: 20}, Text: "AB  12"}), decide(succeed))
	tr.wantEnding(history.Success, "")
	if text := tr.requests[1].Text(); !strings.Contains(text, `Did: type 100,20 "AB  12"`) {
		t.Errorf("the request's text is:\n%s", text)
	}
}
