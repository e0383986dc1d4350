package explore

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/agent/replay"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
)

// probeKind is a way to replay a flow that worked, with no model.
type probeKind string

const (
	errorProbe probeKind = "server_error"
	dropProbe  probeKind = "no_answer"
	phoneProbe probeKind = "phone"
)

// enoughLocalSaves is how many probes must find a change kept in the browser before the rest are spared.
const enoughLocalSaves = 6

var phoneScreen = action.Viewport{W: 390, H: 844}

// probe is one such replay, up to a screen. old is the finding of an earlier run that it checks, or nil.
type probe struct {
	kind probeKind
	to   *screen
	old  *suspect
}

// probeAll makes the probes that are due, side by side.
func (e *explorer) probeAll(ctx context.Context) error {
	probes := e.probesDue()
	queue := make(chan probe, len(probes))
	for _, p := range probes {
		queue <- p
	}
	close(queue)
	return e.together(ctx, func(ctx context.Context, w *worker) error {
		for p := range queue {
			if err := w.probe(ctx, p); err != nil {
				return err
			}
		}
		return nil
	})
}

// probesDue has those for each submit that worked, once for each control. What is irreversible is never probed.
func (e *explorer) probesDue() (probes []probe) {
	for _, s := range e.suspects {
		if s.isOld && s.Probe != "" {
			probes = append(probes, probe{s.Probe, s.screen, s})
		}
	}
	met := map[string]bool{}
	for _, f := range e.flows {
		for _, s := range f.screens {
			isSubmit := len(s.Steps) > 0 && (s.wrote || action.HasEffect(s.Steps[len(s.Steps)-1].Action()))
			if !f.worked || f.kind != changeFlow || !isSubmit || slices.ContainsFunc(s.path(), (*screen).isIrreversible) || met[submitOf(s)] {
				continue
			}
			if met[submitOf(s)] = true; s.wrote && len(s.successes) > 0 {
				probes = append(probes, probe{kind: errorProbe, to: s}, probe{kind: dropProbe, to: s})
			}
			if e.fitsPhones && e.config.Browser.Device == "" {
				probes = append(probes, probe{kind: phoneProbe, to: s})
			}
		}
	}
	return probes
}

func submitOf(s *screen) string {
	return digits.ReplaceAllString(routeOf(s.parent.URL), "") + s.Steps[len(s.Steps)-1].Target().Words
}

func (s *screen) isIrreversible() bool {
	return slices.ContainsFunc(s.Steps, func(step replay.Step) bool {
		return action.EffectOf(step.Action()) == action.Irreversible || deletes.MatchString(step.Target().Words)
	})
}

// probe reports what shows in two browsers running.
func (w *worker) probe(ctx context.Context, p probe) error {
	w.config.OnProgress("probing the flows that worked")
	try := w.probeOutage
	if p.kind == phoneProbe {
		try = w.probePhone
	}
	var look secondLook
	for range 2 {
		var err error
		if look, err = try(ctx, p); isLost(err) {
			return nil
		} else if err != nil {
			return err
		}
		if look.suspect == nil && p.old != nil {
			return w.settle(secondLook{suspect: p.old, views: []view{w.visit.view()}}, unconfirmed, "The probe no longer shows it.")
		}
		if look.suspect == nil {
			return nil
		}
	}
	detail := look.finding.Detail
	w.mu.Lock()
	// A site that ignores an error tends to ignore a lost request too, which is one fault.
	isKnown := p.old == nil && slices.ContainsFunc(w.suspects, func(s *suspect) bool {
		return s.standing != gone && (s.repeats(look.suspect) || s.Probe != "" && s.Kind == look.Kind && s.screen.URL == look.screen.URL && slices.Equal(s.screen.Said, look.screen.Said))
	})
	if p.old != nil {
		look.suspect = p.old
	} else if !isKnown {
		w.suspects = append(w.suspects, look.suspect)
	}
	w.mu.Unlock()
	if isKnown {
		return nil
	}
	return w.settle(look, confirmed, detail)
}

// probeOutage replays a submit that fails inside the browser, and finds a site that still reports success.
func (w *worker) probeOutage(ctx context.Context, p probe) (secondLook, error) {
	if w.localSaves.Load() >= enoughLocalSaves {
		return secondLook{}, lostError("the site stores its data in the browser")
	}
	if _, err := w.arrive(ctx, p.to.parent); err != nil {
		return secondLook{}, err
	}
	b := w.visit.Browser()
	stored, err := b.SaveStorage(ctx)
	if err != nil {
		return secondLook{}, err
	}
	blocker, how := w.visit.blockWrites(), "gets no answer"
	if p.kind == errorProbe {
		blocker.AnswerBlocked(http.StatusInternalServerError)
		how = fmt.Sprint("is answered ", http.StatusInternalServerError)
	}
	// The last step may well lack its effects.
	if err := w.advance(ctx, p.to); err != nil && (!isLost(err) || w.visit.played < len(p.to.Steps)-1) {
		return secondLook{}, err
	}
	scene, err := b.Observe(ctx)
	if err != nil {
		return secondLook{}, err
	}
	messages := successesOf(scene)
	i := slices.IndexFunc(messages, func(message string) bool { return p.old != nil || slices.Contains(p.to.successes, message) })
	if i < 0 || !slices.ContainsFunc(blocker.TakeBlocked(), func(b browser.Blocked) bool { return b.IsSubmit }) {
		return secondLook{}, nil
	}
	// A site that has kept the change in the browser is right to say so.
	if now, err := b.SaveStorage(ctx); err != nil || !reflect.DeepEqual(now, stored) {
		w.localSaves.Add(1)
		return secondLook{}, err
	}
	s := &suspect{screen: p.to, standing: underReview}
	s.sighting = sighting{Kind: WrongBehaviour, Probe: p.kind, Title: line(fmt.Sprintf("The site says %q though its request %s", messages[i], how))}
	s.finding.Detail = "The request was stopped inside the browser, so nothing was stored."
	return secondLook{suspect: s, views: []view{w.visit.view()}}, nil
}

// probePhone replays a flow at a phone's width, and finds a control that can be reached only on a wide screen.
func (w *worker) probePhone(ctx context.Context, p probe) (secondLook, error) {
	path := p.to.path()
	for i, on := range path {
		err := w.advance(ctx, on)
		if isLost(err) && i > 0 {
			return w.unreachable(ctx, p, on)
		}
		if err == nil && i == 0 {
			_, err = w.visit.do(ctx, "Narrow the screen to a phone's", engine.Script(phoneScreen))
		}
		if err != nil {
			return secondLook{}, err
		}
	}
	return secondLook{}, nil
}

// unreachable looks into the step at which a replay on a phone's screen has stopped. A control that is gone may have moved
// into a menu, so that counts only for the submit of a form whose fields show.
func (w *worker) unreachable(ctx context.Context, p probe, on *screen) (secondLook, error) {
	v := w.visit
	step, narrow := on.Steps[v.played], v.view()
	reach := func() error {
		_, err := v.Browser().Resolve(ctx, v.vars.FillIn(step.Action()), step.Targets(), v.Variables(v.vars))
		return err
	}
	obstacle := reach()
	endsForm := v.played > 0 && action.HasEffect(step.Action()) && action.Has(on.Steps[v.played-1].Action(), action.Enters)
	if step.NeedsPicture() || !endsForm && (!errors.Is(obstacle, browser.ErrCovered) || step.Target().Region != "" && step.Target().Region != "dialog") ||
		!errors.Is(obstacle, browser.ErrCovered) && !errors.Is(obstacle, browser.ErrMissing) {
		return secondLook{}, lostError("the narrow page has another way")
	}
	wide := w.config.Browser.Viewport
	if _, err := v.do(ctx, "Widen the screen again", engine.Script(action.Viewport{W: wide.X, H: wide.Y})); err != nil {
		return secondLook{}, err
	}
	if reach() != nil {
		return secondLook{}, lostError("the control is not there on a wide screen either")
	}
	// Its steps end at that control.
	cut := &screen{parent: on.parent, leg: on.leg}
	cut.Steps, cut.Said, cut.URL = on.Steps[:v.played+1], nil, w.secrets.Redact(v.address())
	for _, done := range cut.Steps {
		cut.Said = append(cut.Said, action.Sentence(done.Action(), done.Targets()))
	}
	s := &suspect{screen: cut, standing: underReview}
	s.sighting = sighting{Kind: Covered, Probe: p.kind, Title: line(fmt.Sprintf("At a phone's width, %s cannot be reached", step.Target()))}
	s.finding.Detail = fmt.Sprintf("On a screen of %dx%d it is hidden, covered or past the edge.", phoneScreen.W, phoneScreen.H)
	return secondLook{suspect: s, views: []view{narrow}}, nil
}
