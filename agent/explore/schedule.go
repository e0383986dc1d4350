package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fovea-agent/fovea/browser/place"
)

const (
	// A section's first turn has up to firstRounds surveys: to open its forms, to use them, and to follow up. Later turns have laterRounds.
	firstRounds = 3
	laterRounds = 2
	loginRounds = 3
	// One call in reviewShare is expected to go to second looks.
	reviewShare = 6
	// likeRounds is how many surveys a section counts as having had for being like another.
	likeRounds = 4
)

// progress is what has been done in a section. Its exported part outlasts the run.
type progress struct {
	Rounds int `json:"rounds"`
	// Notes and Untried are the model's. Tried names the flows of earlier runs.
	Notes   string   `json:"notes,omitempty"`
	Untried []string `json:"untried,omitempty"`
	Tried   []string `json:"tried,omitempty"`
	// isSpent means that the model has nothing more to try, and isRelevant that it has to do with the user's task.
	isSpent, isRelevant bool
}

// together has each worker do a job, and closes their browsers.
func (e *explorer) together(ctx context.Context, job func(context.Context, *worker) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for range e.config.Workers {
		group.Go(func() error {
			w := &worker{explorer: e}
			return errors.Join(job(ctx, w), w.leave())
		})
	}
	return group.Wait()
}

// prepare opens the start page, logs in if that is called for, and draws the map.
func (w *worker) prepare(ctx context.Context) error {
	start, err := w.begin(ctx, "Start page", w.config.URL)
	if err != nil {
		return err
	}
	hasCredentials := len(w.secrets.Names()) > 0
	if hasPassword := w.visit.Browser().Outline(ctx).HasPassword; hasCredentials || hasPassword && w.config.Task+w.config.Hint != "" {
		if err := w.logIn(ctx, start); err != nil {
			return err
		}
		if w.login != nil {
			start.isSpent = true
			start, err = w.begin(ctx, "After the login", w.login.end().URL)
		} else {
			_, err = w.arrive(ctx, start.entry)
		}
		if err != nil {
			return err
		}
	}
	if err := w.drawMap(ctx, start); err != nil {
		return err
	}
	w.recall()
	return nil
}

// begin makes a section of an address, and leaves it open.
func (w *worker) begin(ctx context.Context, name, address string) (*section, error) {
	entry := &screen{leg: leg{Start: address}}
	if err := w.advance(ctx, entry); err != nil {
		return nil, err
	}
	if entry.view, entry.URL = w.visit.view(), w.secrets.Redact(w.visit.address()); address != w.config.URL {
		entry.Said = []string{"log in, and open " + entry.URL}
	}
	w.noteProblems(entry, w.visit.steps)
	return w.add(name, entry, ""), nil
}

// logIn has the model log in once. Every later browser starts with what that has left.
func (w *worker) logIn(ctx context.Context, start *section) error {
	const request = "Log in first: plan one flow of the kind login, which ends once it is logged in, and no other. " +
		"If the form does not show yet, open it with a look. If there is no login or nothing to log in with, plan nothing."
	for range loginRounds {
		if start.isSpent || w.budget.allow(2) != nil {
			break
		}
		if err := w.round(ctx, start, request); err != nil {
			return err
		}
		if i := slices.IndexFunc(w.unjudged, func(f *flow) bool { return f.storage != nil }); i >= 0 {
			tried := w.unjudged[i]
			if _, err := w.survey(ctx, nil, ""); err != nil || tried.worked {
				w.login = tried
				return err
			}
		}
	}
	w.config.OnWarning("no login succeeded, so the site is explored without one")
	start.isSpent, start.Rounds = false, 0
	if len(w.unjudged) == 0 {
		return nil
	}
	_, err := w.survey(ctx, nil, "")
	return err
}

// work takes one section after another, until the budget allows no more.
func (w *worker) work(ctx context.Context) error {
	for {
		if err := w.review(ctx, casesPerReview); err != nil {
			return err
		}
		s, rounds := w.claim()
		if s == nil {
			break
		}
		err := w.explore(ctx, s, rounds)
		w.mu.Lock()
		s.isBusy = false
		w.mu.Unlock()
		if err != nil {
			return err
		}
	}
	if len(w.unjudged) > 0 {
		if _, err := w.survey(ctx, nil, ""); err != nil {
			return err
		}
	}
	return w.review(ctx, 1)
}

func (w *worker) explore(ctx context.Context, s *section, rounds int) error {
	for left := rounds; left > 0; left-- {
		request := fmt.Sprintf("You have %d more requests for it in this turn, after this one.", left-1)
		if left == 1 {
			request = "This may be your last request for it, so plan whole flows, also through screens that you have not seen."
		}
		if err := w.round(ctx, s, request); isLost(err) {
			w.config.OnWarning(fmt.Sprintf("%s is left out: %v", s.name, err))
			w.mu.Lock()
			defer w.mu.Unlock()
			s.isSpent = true
			return nil
		} else if err != nil {
			return err
		}
		w.mu.Lock()
		goesOn := !s.isSpent && w.mayPlanLocked()
		w.mu.Unlock()
		if !goesOn {
			break
		}
	}
	return nil
}

// round is one survey of a section, and the flows that it plans.
func (w *worker) round(ctx context.Context, s *section, request string) error {
	if w.visit == nil || w.visit.at != s.entry {
		if _, err := w.arrive(ctx, s.entry); err != nil {
			return err
		}
		w.noteProblems(s.entry, w.visit.steps)
	}
	flows, err := w.survey(ctx, s, request)
	w.announce()
	for _, f := range flows {
		w.mu.Lock()
		cut := w.budget.allow(1)
		w.mu.Unlock()
		if err == nil && cut == nil {
			err = w.run(ctx, f)
		}
		w.mu.Lock()
		if w.cut = cmp.Or(w.cut, cut); err != nil || cut != nil {
			s.Untried = append(s.Untried, f.name)
		} else {
			s.flows, w.flows, w.unjudged = append(s.flows, f), append(w.flows, f), append(w.unjudged, f)
		}
		w.mu.Unlock()
	}
	return err
}

// mayPlanLocked reports whether the budget covers a survey, one for each worker to judge its flows, and the second looks.
// The first survey needs only its own call.
func (e *explorer) mayPlanLocked() bool {
	calls := 1
	if e.budget.made() > 0 {
		calls += e.config.Workers + max(1, e.reviewsDue())
	}
	err := e.budget.allow(calls)
	e.cut = cmp.Or(e.cut, err)
	return err == nil
}

// claim returns the section that is due, and how many surveys it gets. Each has a first turn before any has a second.
func (e *explorer) claim() (*section, int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	open := slices.DeleteFunc(slices.Clone(e.sections), func(s *section) bool { return s.isBusy || s.isSpent || e.isMissing(s) })
	if len(open) == 0 || !e.mayPlanLocked() {
		return nil, 0
	}
	due := slices.MinFunc(open, func(a, b *section) int { return cmp.Compare(e.served(a), e.served(b)) })
	due.isBusy = true
	fresh := len(slices.DeleteFunc(open, func(s *section) bool { return s.Rounds > 0 || s.like != nil }))
	if due.Rounds > 0 || fresh == 0 {
		return due, laterRounds
	}
	spare := e.budget.callsLeft() - e.budget.callsLeft()/reviewShare - e.reviewsDue()
	return due, min(max(spare/fresh, 1), firstRounds)
}

// isMissing reports whether a section's page is not there, which leaves nothing to try.
func (e *explorer) isMissing(s *section) bool {
	return len(e.sections) > 1 && slices.ContainsFunc(e.suspects, func(found *suspect) bool { return found.screen.URL == s.entry.URL && found.Kind == BrokenLink })
}

// served is how many surveys a section has had for what it has to offer.
func (e *explorer) served(s *section) float64 {
	rounds, weight := float64(s.Rounds), float64(2+len(s.Untried))
	isNamed := e.config.Task != "" && place.Contains(e.config.Task, strings.TrimSuffix(s.name, "s")) || place.Contains(e.config.Task, s.name)
	if isNamed {
		rounds -= 0.5
	} else if s.like != nil {
		rounds += likeRounds
	}
	if isNamed || s.isRelevant {
		weight *= 4
	}
	return rounds / weight
}

// announce tells of each flow whose ending is known by now.
func (e *explorer) announce() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, f := range e.flows {
		if f.isJudged && !f.isAnnounced && !slices.ContainsFunc(e.suspects, func(s *suspect) bool { return s.isOpen() && slices.Contains(f.screens, s.screen) }) {
			f.isAnnounced = true
			e.config.OnFlow(e.flowOf(f))
		}
	}
}
