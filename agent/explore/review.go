package explore

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/history/disk"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	picturesDir = "findings"
	// markMargin keeps an outline off what it marks.
	markMargin     = 6
	casesPerReview = 3
	// screensPerCase is how many of the last screens on the way a second look is shown, beside the first.
	screensPerCase = 4
	longestToast   = 10 * time.Second
	toastInterval  = 250 * time.Millisecond
	firstLookOnly  = "Its steps could not be repeated, so this rests on their first run."
)

var (
	//go:embed prompts/review.txt
	reviewPrompt string
	//go:embed prompts/review.json
	reviewSchema json.RawMessage
)

// opinion follows a case's entry in prompts/review.json.
type opinion struct {
	Observed string `json:"observed"`
	Fault    Kind   `json:"fault"`
	Repeats  bool   `json:"repeats"`
}

// agrees allows for the kinds that an eye cannot always tell apart.
func (o opinion) agrees(suspected Kind) bool {
	return o.Fault == suspected || slices.ContainsFunc([][]Kind{{Covered, Clipped}, {WrongBehaviour, WrongFigure, DeadControl, BadInputAccepted}}, func(alike []Kind) bool {
		return slices.Contains(alike, o.Fault) && slices.Contains(alike, suspected)
	})
}

// secondLook is a suspect, and how each screen of its path looks.
type secondLook struct {
	*suspect
	views []view
	// isFirst means that they are those of the first look, as when that has used up the data that its steps need.
	isFirst bool
}

// reviewsDue is how many calls the waiting suspects need. It needs the explorer's lock.
func (e *explorer) reviewsDue() int {
	cases := 0
	for _, s := range e.suspects {
		if s.standing == waiting && s.needsModel() {
			cases++
		}
	}
	return (cases + casesPerReview - 1) / casesPerReview
}

// take returns the first suspects that wait, if there are enough of them.
func (e *explorer) take(least, most int, is func(*suspect) bool) []*suspect {
	e.mu.Lock()
	defer e.mu.Unlock()
	all := slices.DeleteFunc(slices.Clone(e.suspects), func(s *suspect) bool { return s.standing != waiting || !is(s) })
	if len(all) < least || all[0].needsModel() && e.budget.callsLeft() < 1 {
		return nil
	}
	all = all[:min(len(all), most)]
	for _, s := range all {
		s.standing = underReview
	}
	return all
}

// review gives the suspects their second look. Those that need a model wait until there are so many for one call.
func (w *worker) review(ctx context.Context, fewest int) error {
	defer w.announce()
	for {
		var err error
		if reported := w.take(1, 1, func(s *suspect) bool { return !s.needsModel() && s.Probe == "" }); reported != nil {
			err = w.reproduce(ctx, reported[0])
		} else if seen := w.take(fewest, casesPerReview, (*suspect).needsModel); seen != nil {
			err = w.judge(ctx, seen)
		} else {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// lookAgain replays the way to a suspect in a fresh browser.
func (w *worker) lookAgain(ctx context.Context, s *suspect) (look secondLook, err error) {
	w.config.OnProgress("taking a second look")
	look.suspect = s
	if look.views, err = w.arrive(ctx, s.screen); err != nil && !isLost(err) {
		return look, err
	}
	// What a refused step shows, its replay does not.
	if look.isFirst = err != nil || s.screen.IsPartial; look.isFirst {
		look.views = nil
		for _, on := range s.screen.path() {
			look.views = append(look.views, on.view)
		}
	}
	for i, on := range s.screen.path() {
		if look.views[i].before == nil && on.before != nil {
			look.views[i].before, look.views[i].gestures = on.before, on.gestures
		}
	}
	if look.isFirst && s.isOld {
		return secondLook{}, w.settle(look, unconfirmed, "An earlier run found it, and its steps can no longer be repeated.")
	}
	return look, nil
}

// reproduce confirms what the browser reports again.
func (w *worker) reproduce(ctx context.Context, s *suspect) error {
	look, err := w.lookAgain(ctx, s)
	if err != nil || look.suspect == nil {
		return err
	}
	again, _ := w.problems(s.screen, w.visit.steps)
	switch {
	case slices.ContainsFunc(again, func(seen sighting) bool { return s.repeats(&suspect{sighting: seen}) }):
		return w.settle(look, confirmed, "")
	case look.isFirst:
		return w.settle(look, confirmed, firstLookOnly)
	}
	return w.settle(look, unconfirmed, "The browser did not report it again.")
}

// judge has a fresh request answer each suspect's question. It is told where to look, but not what was seen there.
func (w *worker) judge(ctx context.Context, suspects []*suspect) error {
	var looks []secondLook
	b := &brief{}
	for _, s := range suspects {
		look, err := w.lookAgain(ctx, s)
		if err == nil && look.suspect != nil {
			looks = append(looks, look)
			b.addCase(len(looks), look)
			err = w.addUncovered(ctx, b, len(looks), look)
		}
		if err != nil {
			return err
		}
	}
	if len(looks) == 0 {
		return nil
	}
	w.mu.Lock()
	for _, s := range w.suspects {
		if s.standing == confirmed && s.needsModel() {
			b.say("Known: %s", s.Title)
		}
	}
	w.mu.Unlock()
	b.say("Cases to judge: %d. The very last picture belongs to none.", len(looks))
	var reply struct {
		Cases []opinion `json:"cases"`
	}
	answered, err := w.ask(ctx, "Judge the cases afresh", 0, engine.Query{
		Instructions: reviewPrompt + "\n" + faultsPrompt, Text: b.String(), Pictures: b.pictures, Name: "review", Schema: reviewSchema,
		Read: func(text []byte, _ engine.Locate) (summary string, usable bool) {
			usable = json.Unmarshal(text, &reply) == nil && len(reply.Cases) == len(looks)
			for _, o := range reply.Cases {
				summary += fmt.Sprintf("%s (%s) ", o.Observed, o.Fault)
			}
			return summary, usable
		},
	})
	for i := 0; answered && err == nil && i < len(looks); i++ {
		o, verdict := reply.Cases[i], unconfirmed
		detail := line(unnamed(looks[i].Question)) + " " + line(o.Observed)
		if o.agrees(looks[i].Kind) {
			if verdict = confirmed; o.Repeats && !looks[i].isOld {
				verdict = repeated
			}
			if looks[i].isFirst {
				detail += " " + firstLookOnly
			}
		}
		err = w.settle(looks[i], verdict, detail)
	}
	return err
}

func (b *brief) addCase(number int, look secondLook) {
	b.say("Case %d:", number)
	path := look.screen.path()
	for i, on := range path {
		b.say("  %s => screen %d.%d at %s", cmp.Or(strings.Join(on.Told, "; "), "open the page"), number, i+1, routeOf(on.URL))
		caption, seen, isLast := fmt.Sprintf("Case %d, screen %[1]d.%d", number, i+1), look.views[i], i == len(path)-1
		if isLast && len(on.Told) > 1 || i == len(path)-2 && len(on.Told) > 2 {
			b.pictures = append(b.pictures, pictureOf(caption+", just before its last click, which is ringed:", seen.before, seen.gestures...)...)
		}
		if isLast {
			b.pictures = append(b.pictures, pictureOf(caption+", with the place in question outlined, if there is one:", seen.picture, look.outline()...)...)
		} else if i == 0 || i >= len(path)-screensPerCase {
			next := look.views[i+1].gestures
			if len(path[i+1].Told) > 1 {
				next = nil
			}
			b.pictures = append(b.pictures, pictureOf(caption+":", seen.picture, next...)...)
		}
		b.pictures = append(b.pictures, pictureOf(caption+", what came and went before it:", seen.passing)...)
	}
	b.say("  Question: %s", unnamed(look.Question))
}

// addUncovered waits for the toasts to go that lie over a suspect's place, and adds a picture without them.
func (w *worker) addUncovered(ctx context.Context, b *brief, number int, look secondLook) error {
	if look.isFirst {
		return nil
	}
	wasCovered := false
	_, err := poll.Until(ctx, longestToast, toastInterval, func() (bool, error) {
		scene, err := w.visit.Browser().Observe(ctx)
		isCovered := err == nil && slices.ContainsFunc(scene.Messages, func(m fact.Message) bool {
			return m.Floats && slices.ContainsFunc(scene.Page.Lines, func(l place.Line) bool { return l.Text == m.Text })
		})
		wasCovered = wasCovered || isCovered
		return !isCovered, err
	})
	if err != nil || !wasCovered {
		return err
	}
	if err := w.visit.Look(ctx); err != nil {
		return err
	}
	last := &look.views[len(look.views)-1]
	last.picture = w.visit.Screen().Frame.Bytes()
	b.pictures = append(b.pictures, pictureOf(fmt.Sprintf("Case %d, its last screen a little later:", number), last.picture, look.outline()...)...)
	return nil
}

func (s sighting) outline() []overlay.Gesture {
	if s.Box.Empty() {
		return nil
	}
	return []overlay.Gesture{{Boxes: []image.Rectangle{s.Box.Inset(-markMargin)}}}
}

func (e *explorer) findingOf(s *suspect, detail string) Finding {
	return Finding{Kind: s.Kind, Title: s.Title, Detail: detail, IsNew: !s.isOld, URL: s.screen.URL, Steps: s.screen.steps(), RunDir: s.screen.runDir, step: s.screen.step}
}

// settle ends a second look, and keeps its pictures.
func (e *explorer) settle(look secondLook, verdict standing, detail string) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if look.isOld && verdict == unconfirmed && !look.isFirst {
		verdict = gone
	}
	last := look.views[len(look.views)-1]
	look.standing, look.finding = verdict, e.findingOf(look.suspect, detail)
	look.finding.RunDir, look.finding.step = last.runDir, last.step
	if verdict == repeated {
		return nil
	}
	e.memory.Pictures++
	add := func(name string, picture []byte, gestures []overlay.Gesture) {
		if path := filepath.Join(e.result.RunDir, picturesDir, fmt.Sprintf("%d-%s.jpg", e.memory.Pictures, name)); picture != nil && err == nil {
			look.finding.Pictures, err = append(look.finding.Pictures, path), saveMarked(path, picture, gestures)
		}
	}
	add("action", last.before, last.gestures)
	add("fault", last.picture, look.outline())
	return err
}

func saveMarked(path string, picture []byte, gestures []overlay.Gesture) error {
	frame, err := overlay.NewFrame(picture)
	if err != nil {
		return err
	}
	marked, err := overlay.Optics{}.View(frame.Size()).Before(frame, gestures, false)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Save(path, marked.JPEG)
}
