package fill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/agent/fill/advice"
	"github.com/fovea-agent/fovea/agent/fill/internal/journal"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
)

// lookupDir holds what a lookup has learned, and its last results.
const lookupDir = "lookup"

// lookupRules end a lookup on a step by which the row's key is confirmed.
const lookupRules = "\nOnly look, and change nothing. Once the row's record shows, in a list or by itself, click the text that shows its key, " +
	"and end with done. If the site has no such record, end with success false."

// Word is what a person says of a row that is Unknown.
type Word string

// The words.
const (
	WasSaved  Word = "saved"
	WasUnsent Word = "unsent"
)

// ParseWord reads "saved" or "unsent".
func ParseWord(text string) (Word, error) {
	word := Word(strings.ToLower(strings.TrimSpace(text)))
	if word != WasSaved && word != WasUnsent {
		return "", errors.New("say saved if the site has the rows, or unsent if it lacks them")
	}
	return word, nil
}

// Settlement says how to find out whether the site has a row. It has either a Word or a Lookup.
type Settlement struct {
	Word Word
	// Lookup is a task that finds a row's record, such as "search the customers for the email".
	Lookup string
	// URL is where the Lookup begins, and may hold {{Column}}. Empty means the job's.
	URL string
}

// Settle decides the rows of a job that are Unknown, as far as its Ledger selects them. It sends
// nothing. A row that the site has becomes Saved, and one that it lacks is sent by the next Run.
// The Result is a success if no selected row is left in doubt. Errors are as for Run.
func Settle(ctx context.Context, job Job, how Settlement) (Result, error) {
	switch {
	case (how.Word == "") == (strings.TrimSpace(how.Lookup) == ""):
		return Result{}, engine.BadInput(errors.New("give either --settle with your word, or --lookup with a way to find a row's record"))
	case job.Ledger.DryRun:
		return Result{}, engine.BadInput(errors.New("settling sends nothing, so it has no --dry-run"))
	case how.Word != "":
		var err error
		if how.Word, err = ParseWord(string(how.Word)); err != nil {
			return Result{}, engine.BadInput(err)
		}
	}
	job.Ledger.Settles = true
	r, err := begin(job)
	if err != nil {
		return Result{}, err
	}
	s := &settling{run: r}
	if how.Word == "" {
		err = s.lookUp(ctx, how)
	} else {
		err = s.takeWord(how.Word)
	}
	tally, closing := r.journal.Close()
	result := Result{Result: s.spent, Tally: tally}
	result.RunDir, result.Status = r.journal.Dir(), history.Success
	result.Reason = fmt.Sprintf("of %s, the site has %d and lacks %d", english.Plural(len(r.todo), "unknown row", ""), s.saved, s.unsent)
	if s.unsent > 0 {
		result.Reason += "; the next run sends what it lacks"
	}
	switch err = errors.Join(err, closing); {
	case err != nil:
		result.Status, result.Reason = history.Errored, err.Error()
	case len(r.todo) == 0 && tally.Unknown > 0:
		result.Status, result.Reason = history.Failed, string(advice.NoUnknownChosen)
	case s.saved+s.unsent < len(r.todo):
		result.Status = history.Failed
	}
	return result, err
}

// settling is a Settle in progress.
type settling struct {
	*run
	saved, unsent int
	spent         history.Result
}

func (s *settling) settle(row sheet.Row, hasArrived bool, how journal.Outcome) error {
	if hasArrived {
		s.saved++
	} else {
		s.unsent++
	}
	return s.journal.Settle(row, hasArrived, how)
}

func (s *settling) takeWord(word Word) error {
	for _, row := range s.todo {
		s.warn(fmt.Sprintf("Line %d is settled as %s.", row.Line, word))
		if err := s.settle(row, word == WasSaved, journal.Outcome{Reason: "settled as " + string(word) + " by the user"}); err != nil {
			return err
		}
	}
	return nil
}

// lookUp runs the lookup as a dry run, which can write nothing.
func (s *settling) lookUp(ctx context.Context, how Settlement) error {
	if recipes := s.cache.read().Recipes; len(s.todo) > 0 && len(recipes) > 0 && !slices.ContainsFunc(recipes, (*recipe).mayAdd) && s.cache.kind() != addsToRecord {
		return engine.BadInput(fmt.Errorf("these rows change records that exist anyway, so finding one proves nothing; %s", advice.ReopenUpdates))
	}
	rows := map[int]sheet.Row{}
	var numbers []string
	for _, row := range s.todo {
		if p := s.journal.Progress(row); p.Unanswered == journal.StageWrite || p.Stages > 0 && p.Unanswered != journal.FinalWrite {
			s.warn(fmt.Sprintf("Line %d stopped before its last page, which no lookup settles. %s.", row.Line, advice.SeeReason))
			continue
		}
		rows[row.Number], numbers = row, append(numbers, strconv.Itoa(row.Number))
	}
	if len(rows) == 0 {
		return nil
	}
	job := s.job
	job.Task, job.Confirm, job.OnBegin, job.findsOnly = how.Lookup+lookupRules, nil, nil, true
	job.Config.URL, job.Config.Out = cmp.Or(how.URL, job.Config.URL), filepath.Join(s.journal.Dir(), lookupDir)
	if job.Ledger.Group != "" {
		job.Ledger.Key = "" // A group is looked up by its first row.
	}
	job.Ledger = Options{Key: job.Ledger.Key, StateDir: job.Ledger.StateDir, DryRun: true, Resend: Resend{Duplicates: true, Edited: true}}
	job.Ledger.Rows, _ = ParseRange(strings.Join(numbers, ",")) // They are numbers.
	var failure error
	job.OnProgress = func(p Progress) {
		if row, isAsked := rows[p.Row.Number]; isAsked {
			failure = errors.Join(failure, s.takeFinding(row, &p.Outcome))
		}
		if s.job.OnProgress != nil {
			s.job.OnProgress(p)
		}
	}
	found, err := Run(ctx, job)
	s.spent = found.Result
	return errors.Join(err, failure)
}

// takeFinding settles a row by the outcome of its lookup, and rewords that for the user.
func (s *settling) takeFinding(row sheet.Row, found *journal.Outcome) error {
	switch isDraft := s.journal.Progress(row).Unanswered == journal.DraftWrite; {
	case found.Status == journal.NotFound:
		found.Status, found.Reason = journal.Pending, "settled as unsent: a lookup found no record of it"
	case found.Status == journal.Done && !isDraft:
		found.Status, found.Reason = journal.Saved, "settled as saved: a lookup found its record"
	case found.Status == journal.Done:
		found.Status, found.Reason = journal.Unknown, "a lookup found its record, which may be only a draft; "+string(advice.LookAndSettle)
		return nil
	default:
		found.Status, found.Reason = journal.Unknown, "the lookup could not tell: "+found.Reason
		return nil
	}
	return s.settle(row, found.Status == journal.Saved, *found)
}
