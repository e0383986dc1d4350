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
	"github.com/fovea-agent/fovea/testdata/check"
)

func TestARequestShowsPixelsAndNoPageText(t *testing.T) {
	f := newFixture(t, sitetest.Plain+`<title>Lamp</title><p style="--x:0;--y:300">marmalade</p>`)
	f.run(func(n int, _ modeltest.Request) modeltest.Reply {
		if n == 0 {
			return modeltest.Reply{Text: `{"previous":"none","rationale":"Press it.","plan":["press","report"],"notes":"lamp was red","actions":[` +
				string(action.Marshal(press)) + `]}`}
		}
		if steps, _ := os.ReadFile(filepath.Join(f.config.Out, "steps.jsonl")); !strings.Contains(string(steps), "Press it.") {
			t.Error("the step was not written before the next request")
		}
		return decide(succeed)
	})
	f.wantEnding(history.Success, "")
	f.wantTold(1, `"Lamp" at "`+f.site.URL)
	f.wantTold(1, "Plan: press")
	if text := f.requests[1].Text(); strings.Contains(text, "marmalade") || !strings.Contains(text, "lamp was red") {
		t.Errorf("the request's text is:\n%s", text)
	}
	pictures, lamp := f.pictures(1), sitetest.Lamp
	if len(pictures) != 2 || pictures[0].Bounds().Size() != image.Pt(640, 360) ||
		sitetest.Hue(pictures[0], lamp.X/2, lamp.Y/2) != "red" || sitetest.Hue(pictures[1], lamp.X, lamp.Y) != "green" {
		t.Error("want the old screen at half size, then the new one")
	}
	if frames, _ := os.ReadDir(filepath.Join(f.result.RunDir, "frames")); len(frames) != 2 {
		t.Errorf("%d frames are stored, want 2", len(frames))
	}
	apispec.Check(t, f.requests[1])
}

func TestRequestsShareTheirPrefixAndLevelOff(t *testing.T) {
	f := newFixture(t, counter)
	f.config.History, f.config.MaxSteps = 4, 20
	f.play(decide(press))
	f.wantEnding(history.Stopped, "--max-steps")
	if clicks := len(f.site.Recorded()); clicks != 20 {
		t.Fatalf("%d clicks, want 20: one changed digit is a change", clicks)
	}
	if before, after := f.requests[2].Texts(), f.requests[3].Texts(); !slices.Equal(before[:3], after[:3]) {
		t.Errorf("the prefix changed from %q to %q", before[:3], after[:3])
	}
	if early, late := len(f.requests[4].Text()), len(f.requests[19].Text()); late > early+150 {
		t.Errorf("the request grew from %d to %d bytes", early, late)
	}
}

func TestDoneCountsOnlyInATurnThatChangedNothing(t *testing.T) {
	f := newFixture(t, counter)
	f.play(decide(press, action.Done{Success: true, Answer: "unseen"}),
		decide(action.Collect{Items: []string{"a", "b", "a"}}, succeed))
	f.wantEnding(history.Success, "")
	f.wantTold(1, "`done` was ignored")
	if f.result.Answer != "all done" || !slices.Equal(f.result.Collected, []string{"a", "b"}) ||
		!strings.HasPrefix(f.steps()[1].Collected[0].URL, f.site.URL) {
		t.Errorf("result = %+v", f.result)
	}
}

func TestWithoutAStartPageTheModelPicksOne(t *testing.T) {
	f := newFixture(t, counter)
	f.config.URL, f.task = "", "press the button at "+f.site.URL
	f.play(decide(action.Goto{URL: f.site.URL}), decide(press), decide(action.Done{Answer: "it only counts"}))
	f.wantEnding(history.Failed, "")
	f.wantRecorded("1")
}

func TestAnUnusableReplyGoesBackWithItsCauseAndDoesNothing(t *testing.T) {
	f := newFixture(t, counter)
	half := decide(press)
	half.CutOff = true
	f.play(decide(press, modeltest.Click(5000, 20)), half, decide(press),
		modeltest.Reply{Text: `{"previous":"none"}`}, modeltest.Reply{Refusal: "I cannot"}, modeltest.Reply{Text: " "})
	f.wantEnding(history.Stopped, "--max-failures")
	f.wantRecorded("1")
	f.wantTold(1, "5000")
	f.wantTold(2, "cut")
	f.wantTold(4, "actions")
	if len(f.requests) != 3+DefaultMaxFailures {
		t.Errorf("%d requests", len(f.requests))
	}
}

func TestAChangedTargetDropsTheRestOfTheTurn(t *testing.T) {
	f := newFixture(t, counter+`<dialog id=d style="--x:0;--y:0">Subscribe</dialog><script>whenReleased(() => d.showModal())</script>`)
	f.run(func(n int, _ modeltest.Request) modeltest.Reply {
		if n == 0 && f.site.Release() {
			return decide(press, action.Reload{})
		}
		return decide(succeed)
	})
	f.wantRecorded("released")
	f.wantTold(1, "changed at that point")
	if acts := f.steps()[0].Acts; acts[0].Outcome != history.Refused || acts[1].Outcome != history.Skipped {
		t.Errorf("acts = %+v", acts)
	}
}

func TestAModelThatRepeatsADeadClickIsToldThenStopped(t *testing.T) {
	f := newFixture(t, `<input autofocus style="--x:0;--y:0">`) // Its caret blinks, which is no change.
	f.play(decide(press))
	f.wantEnding(history.Stopped, "stuck")
	f.wantTold(len(f.requests)-1, "Do something else")
	if len(f.requests) > 6 {
		t.Errorf("%d requests", len(f.requests))
	}
}

func TestARunThatIsStoppedAfterASubmitSaysSo(t *testing.T) {
	f := newFixture(t, counter)
	f.config.MaxSteps = 1
	submit := press
	submit.Effect = action.Submit
	f.play(decide(submit))
	f.wantEnding(history.Stopped, "step 1 had sent a form")
}

func TestTheTimeLimitEndsAWaitAndLeavesAReport(t *testing.T) {
	f := newFixture(t, counter)
	f.config.Timeout = 300 * time.Millisecond
	session, err := Open(t.Context(), f.task, f.config)
	check.Must(t, err)
	f.result, f.err = session.Close(session.Do(t.Context(), Task{Text: f.task, Decider: Script(action.Wait{Seconds: 60})}))
	f.wantEnding(history.Stopped, "--timeout")
	if _, err := os.Stat(filepath.Join(f.result.RunDir, history.ReportFile)); err != nil {
		t.Error(err)
	}
}

func TestCancellingKeepsTheFinishedSteps(t *testing.T) {
	f := newFixture(t, counter)
	var cancel context.CancelFunc
	f.ctx, cancel = context.WithCancel(t.Context())
	defer cancel()
	f.run(func(n int, _ modeltest.Request) modeltest.Reply {
		if n == 0 {
			return decide(press)
		}
		cancel()
		return modeltest.Reply{Fault: modeltest.Stall}
	})
	f.wantEnding(history.Stopped, "interrupted")
	if steps := f.steps(); len(steps) != 1 {
		t.Errorf("%d steps", len(steps))
	}
}

func TestOtherCoordinateSystemsSpanThePictureWithItsGutter(t *testing.T) {
	for units, scale := range map[overlay.Units]float64{overlay.Thousandths: 1000, overlay.Fractions: 1} {
		t.Run(string(units), func(t *testing.T) {
			f := newFixture(t, `<button style="--x:1240;--y:690; width:12px; height:12px" onclick="record('hit'); this.remove()"></button>`)
			f.config.Coords = units
			f.play(decide(modeltest.Click(1246.0/1312*scale, 696.0/736*scale)), decide(succeed))
			f.wantRecorded("hit")
		})
	}
}

func TestAStartThatFailsLeavesNoRunFolder(t *testing.T) {
	f := newFixture(t, counter)
	f.site.Close()
	f.config.Out = filepath.Join(f.config.Out, "run")
	f.play(decide(succeed))
	f.wantEnding(history.Errored, "cannot open")
	if _, err := os.Stat(f.config.Out); !errors.Is(err, os.ErrNotExist) || len(f.requests) > 0 {
		t.Errorf("the folder: %v; %d requests", err, len(f.requests))
	}
}

func TestAPastTurnShowsATypedTextWithItsSpaces(t *testing.T) {
	f := newFixture(t, `<input style="--x:0;--y:0">`)
	f.play(decide(action.Type{Point: &action.Point{X: 100, Y: 20}, Text: "AB  12"}), decide(succeed))
	f.wantEnding(history.Success, "")
	if text := f.requests[1].Text(); !strings.Contains(text, `Did: type 100,20 "AB  12"`) {
		t.Errorf("the request's text is:\n%s", text)
	}
}
