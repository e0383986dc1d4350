package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/fact"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/poll"
	"github.com/fovea-agent/fovea/browser/slot"
	"github.com/fovea-agent/fovea/overlay"
)

const (
	factInterval = 25 * time.Millisecond
	// longestRequest is how long the last action's requests may put off the start of a check's own patience.
	longestRequest = 15 * time.Second
	// longestToast is how long a task waits for an old message to go.
	longestToast = 8 * time.Second
	longestFault = 600
)

// checking is a check with its values filled in.
type checking struct {
	storedCheck
	// statement has the slots of the values that were read, and pictureKey that of {{unique}} too.
	statement, pictureKey string
	// vars fill the slots of facts. read has those of them that were read, and the statement's sums of those.
	vars, read action.Variables
}

// miss is why a check does not pass as it is stored. The zero value is a pass.
type miss struct {
	fact.Finding
	// cure replaces the advice for a change that was meant. isFinal is set if waiting cannot help.
	cure    string
	isFinal bool
	pixels  *comparison
}

func (t *testRun) today() time.Time { return cmp.Or(t.config.Browser.Clock, time.Now()) }

func (t *testRun) prepareCheck(step plannedStep) (c checking, err error) {
	c = t.wordCheck(step)
	c.storedCheck, err = t.loadCheck(step)
	return c, err
}

// wordCheck is prepareCheck without what has been stored.
func (t *testRun) wordCheck(step plannedStep) (c checking) {
	c.template = step.Text
	c.vars = maps.Clone(step.variables(t.given))
	c.statement = c.vars.Fill(step.Text)
	c.pictureKey = strings.ReplaceAll(c.statement, c.vars[UniqueName], slot.Of(UniqueName))
	c.statement, c.read = fact.Sums(c.statement, t.reads())
	maps.Copy(c.read, t.reads())
	maps.Copy(c.vars, c.read)
	return c
}

func (t *testRun) filled(c checking, p proof) fact.Set {
	return p.Map(c.vars.Fill).Map(fact.Dates(t.today()).Fill)
}

// observe gives the address as facts hold it, without the site's origin.
func (t *testRun) observe(ctx context.Context) (fact.Scene, error) {
	scene, err := t.session.Browser().Observe(ctx)
	scene.Path = strings.TrimPrefix(scene.Path, t.given[originName])
	scene.Before = t.earlier
	return scene, err
}

func (t *testRun) forgetHappenings(ctx context.Context) {
	t.before = nil
	t.session.Browser().ForgetHappenings(ctx)
}

// beforeTask makes all that the page has shown so far old. A message that the task's checks want
// must have gone first, since a site that gives it again may only leave it standing.
func (t *testRun) beforeTask(ctx context.Context) (err error) {
	var wanted []fact.Set
	needsBefore, tasks := false, 0
	for _, step := range t.ahead {
		if step.Kind == Do {
			tasks++
		}
		if step.Kind != Check {
			continue
		}
		c, err := t.prepareCheck(step)
		if err != nil {
			return err
		}
		proofs := c.serving()
		needsBefore = needsBefore || len(proofs) == 0 && !t.config.Frozen
		for _, p := range proofs {
			needsBefore = needsBefore || slices.ContainsFunc(p.Facts, func(f fact.Fact) bool { return f.LooksBack(tasks) })
			if tasks == 0 && slices.ContainsFunc(p.Facts, func(f fact.Fact) bool { return f.Message != "" }) {
				wanted = append(wanted, t.filled(c, p))
			}
		}
	}
	var scene fact.Scene
	if needsBefore || len(wanted) > 0 {
		_, err = poll.Until(ctx, longestToast, lookInterval, func() (_ bool, err error) {
			scene, err = t.observe(ctx)
			return err == nil && (!needsBefore || !scene.Waiting) && !slices.ContainsFunc(wanted, func(s fact.Set) bool { return s.ShowsMessage(scene.Page) }), err
		})
	}
	t.earlier = slices.Insert(t.earlier, 0, place.EmptyPage())
	if t.forgetHappenings(ctx); needsBefore && !scene.Waiting && err == nil {
		t.earlier[0] = scene.Page
		t.before = &fact.Scene{Page: scene.Page, Title: scene.Title, Path: scene.Path, Tabs: scene.Tabs, Busy: scene.Busy}
	}
	return err
}

// check passes if the stored facts hold, and otherwise leaves the screen to the model, once.
func (t *testRun) check(ctx context.Context, step plannedStep, result *StepResult) error {
	rejection := t.rejection
	t.rejection = ""
	c, err := t.prepareCheck(step)
	if err != nil {
		return err
	}
	var found miss
	proofs := c.serving()
	old := slices.DeleteFunc(about(c.statement, c.screens), func(p baseline) bool { return !p.OfFormat1 })
	switch {
	case len(old) > 0 && (len(proofs) == 0 || proofs[0].Pixels):
		compared, err := t.awaitMatch(ctx, old)
		if err != nil {
			return err
		} else if compared.matches() {
			return t.passFormat1(ctx, c, *compared.closest, result)
		}
		found = miss{Finding: fact.Finding{Fault: compared.String()}, pixels: &compared}
	case len(proofs) > 0:
		if found, err = t.awaitFacts(ctx, c, proofs, rejection); err != nil {
			return err
		} else if found.Fault == "" {
			result.Status = Passed
			return errors.Join(t.session.Glance(ctx, false), t.session.RecordCheck(c.statement, engine.Verdict{Holds: true, Observed: "its facts hold", Evidence: found.Boxes}))
		}
	default:
		found = t.whyUnrecorded(c)
		err = t.session.Refresh(ctx)
	}
	if err != nil {
		return err
	}
	found.Fault = guard.Line(t.secrets.Redact(found.Fault), longestFault)
	return t.askModel(ctx, c, found, rejection, result)
}

func (t *testRun) whyUnrecorded(c checking) miss {
	why := "the check has no recording"
	if others := c.pixels.otherPlatforms(); len(c.proofs)+len(c.screens) > 0 {
		why += " for these values of its variables"
	} else if len(others) > 0 {
		why = fmt.Sprintf("the check has no picture for %s, only for %s", c.pixels.platform, strings.Join(others, " and "))
	}
	return miss{Finding: fact.Finding{Fault: why}, cure: "to record it, " + t.howToRecord()}
}

// awaitFacts polls, with no picture unless a proof needs one. After a miss the session has a look to show.
func (t *testRun) awaitFacts(ctx context.Context, c checking, proofs []proof, rejection string) (found miss, err error) {
	var scene fact.Scene
	var hasLooked, isUnsettled bool
	look := func() error {
		if hasLooked {
			return t.session.Look(ctx)
		}
		hasLooked = true
		return t.session.Refresh(ctx)
	}
	confirm := func(p proof) (miss, error) {
		found := miss{Finding: t.filled(c, p).Confirm(scene)}
		if found.Fault == "" && rejection != "" && !hasFailedSubmit(p.Events) {
			return miss{Finding: fact.Finding{Fault: rejection}, isFinal: true}, nil
		}
		if isUnsettled = found.Fault == "" && p.Settled && scene.Busy; found.Fault != "" || isUnsettled || !p.Pixels {
			return found, nil
		}
		if err := look(); err != nil {
			return found, err
		}
		return t.confirmLooks(c, found.Boxes)
	}
	isAnswered, err := poll.Until(ctx, longestRequest, factInterval, func() (_ bool, err error) {
		scene, err = t.observe(ctx)
		return !scene.Waiting, err
	})
	if err != nil {
		return found, err
	}
	isFresh, isLeftToModel := isAnswered, false
	_, err = poll.Until(ctx, cmp.Or(t.options.Patience, defaultPatience), factInterval, func() (_ bool, err error) {
		if !isFresh {
			if scene, err = t.observe(ctx); err != nil {
				return false, err
			}
		}
		isFresh = false
		for i, p := range proofs {
			own, err := confirm(p)
			if i == 0 || own.Fault == "" {
				found = own
			}
			if err != nil || own.Fault == "" {
				return !isUnsettled && !scene.Waiting, err
			}
		}
		// The model is shown one look, so that is taken while a message is there.
		if !t.config.Frozen && !isLeftToModel && !scene.Busy && slices.ContainsFunc(scene.Messages, func(m fact.Message) bool { return m.Floats }) {
			isLeftToModel, err = true, look()
		}
		return found.isFinal, err
	})
	if found.Fault == "" && scene.Waiting {
		found.Fault = "the page still waits for an answer to the last action"
	}
	if err != nil || found.Fault == "" || isLeftToModel || found.pixels != nil {
		return found, err
	}
	if err = t.session.Refresh(ctx); err == nil && len(t.session.Screen().Events)+len(t.session.Screen().Crops) == 0 {
		err = t.session.Look(ctx)
	}
	return found, err
}

// askModel judges the latest look, and stores what a statement that holds rests on.
func (t *testRun) askModel(ctx context.Context, c checking, found miss, rejection string, result *StepResult) error {
	scene, err := t.observe(ctx)
	if err != nil {
		return err
	}
	claim := t.claimOf(c)
	verdict, err := t.judge(ctx, c, &scene)
	switch {
	case errors.Is(err, engine.ErrNoModel), errors.Is(err, engine.ErrOverBudget):
		cure := cmp.Or(found.cure, "if that is intended, "+t.howToRecord())
		if !t.config.Frozen {
			cure = err.Error()
		}
		result.fail(found.Fault + "; " + cure)
		return errors.Join(t.session.RecordCheck(c.statement, engine.Verdict{Observed: result.Reason, Evidence: found.Boxes}), t.showMiss(c.storedCheck, found))
	case err != nil:
		return err
	}
	result.Why = found.Fault
	objection := "it does not hold: " + verdict.Observed
	if found.cure == "" && found.pixels == nil {
		objection = found.Fault + "; " + objection
	}
	var lesson fact.Lesson
	if verdict.Holds {
		if lesson, err = t.learn(claim, verdict.Verdict, verdict.isKnown, scene); err != nil {
			objection = guard.Line(err.Error(), longestFault)
		} else if lesson.Pixels && verdict.hasScrolled {
			objection = "it rests on pixels that are off the screen; put a do before it that scrolls there"
		} else if objection, err = t.objectionTo(ctx, rejection, c.storedCheck); err != nil {
			return err
		}
	}
	if objection != "" {
		result.fail(objection)
		return t.showMiss(c.storedCheck, found)
	}
	result.Status = Recorded
	return t.keep(c, lesson, verdict.Verdict, scene)
}

func (t *testRun) claimOf(c checking) fact.Claim {
	return fact.Claim{Statement: c.statement, Variables: c.vars, Names: slot.Names(c.template), Context: t.vars.Fill(t.step.Text), Dates: fact.Dates(t.today())}
}

// learn makes facts of a verdict. One that is unasked was not given to the question of a check, and does not say if looks matter.
func (t *testRun) learn(claim fact.Claim, verdict engine.Verdict, isUnasked bool, scene fact.Scene) (fact.Lesson, error) {
	claim.Observed, claim.Boxes, claim.Words, claim.Absent = verdict.Observed, verdict.Evidence, verdict.Words, verdict.Absent
	claim.Look = verdict.Look || isUnasked && fact.MayBeAboutLooks(claim, scene.Page)
	return fact.Learn(claim, scene)
}

// keep stores a lesson about the latest look.
func (t *testRun) keep(c checking, lesson fact.Lesson, verdict engine.Verdict, scene fact.Scene) error {
	found, err := t.groundsOf(c, lesson, verdict, scene)
	if err != nil {
		return err
	}
	if found.warning != "" {
		t.config.OnWarning(fmt.Sprintf("%s, check %q: %s", t.file.Path, c.template, found.warning))
	}
	return c.store(t.secrets.RedactOwn(c.template), found)
}

// grounds are all that is stored of a check that held. screen is nil unless it rests on pixels.
type grounds struct {
	proof   proof
	picture *overlay.Frame
	screen  *baseline
	warning string
}

func (c checking) store(statement string, e grounds) error {
	if err := c.facts.add(statement, e.proof, e.picture); err != nil {
		return err
	}
	return c.pixels.replace(c.pictureKey, e.screen)
}

func (t *testRun) groundsOf(c checking, lesson fact.Lesson, verdict engine.Verdict, scene fact.Scene) (grounds, error) {
	if lesson.Pixels {
		why := "no text on the page bears it out"
		if verdict.Look {
			why = "it is about appearance"
		}
		lesson.Warning = cmp.Or(lesson.Warning, why+", so it rests on pixels, which another system, font, theme or viewport changes")
	}
	fresh := proof{For: c.values, Set: lesson.Set.Map(t.secrets.Redact), Pixels: lesson.Pixels}
	// Facts that held before the task too do not tell that the page has answered it.
	fresh.Settled = fresh.Settled || t.before == nil || t.before.Busy || t.filled(c, fresh).Confirm(*t.before).Fault == ""
	var screen *baseline
	if lesson.Pixels {
		screen = t.newBaseline(c, verdict.Evidence, lesson.Varying, t.filled(c, fresh).Confirm(scene).Boxes)
	}
	picture, err := mark(t.session.Screen().Frame, verdict.Evidence)
	return grounds{fresh, picture, screen, lesson.Warning}, err
}

// passFormat1 passes a check on the very screen on which it held, and so can make facts of its evidence with no model.
func (t *testRun) passFormat1(ctx context.Context, c checking, old baseline, result *StepResult) error {
	verdict := engine.Verdict{Holds: true, Observed: old.Observed, Evidence: old.Evidence}
	result.Status = Passed
	if err := t.session.RecordCheck(c.statement, verdict); err != nil || t.config.Frozen {
		return err
	}
	scene, err := t.observe(ctx)
	if err != nil {
		return err
	}
	lesson, err := t.learn(t.claimOf(c), verdict, true, scene)
	if errors.Is(err, fact.ErrContradicted) {
		return nil // It stays as it is.
	}
	return t.keep(c, lesson, verdict, scene)
}
