package explore

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/fovea-agent/fovea/history"
)

// conclude fills in the Result, once no worker is left.
func (e *explorer) conclude(cut cutShort, err error) {
	r := &e.result
	r.ModelCalls, r.Usage = e.budget.Spent()
	e.listFindings()
	for _, f := range e.flows {
		r.Flows = append(r.Flows, e.flowOf(f))
	}
	explored := e.listSections()
	r.Reason = fmt.Sprintf("%s in %s, in %d of %s", english.Plural(len(r.Findings), "finding", ""), english.Plural(len(e.flows), "flow", ""),
		explored, english.Plural(len(r.Sections), "section", ""))
	add := func(count int, words string) {
		if count > 0 {
			r.Reason += fmt.Sprintf("; %d %s", count, words)
		}
	}
	if old := len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.IsNew })); e.goesOn {
		r.Reason += fmt.Sprintf("; %d new, %d gone", len(r.Findings)-old, len(r.Gone))
	}
	add(r.Unconfirmed, "unconfirmed")
	add(len(r.Warnings), english.PluralWord(len(r.Warnings), "warning", ""))
	if cut != "" {
		r.Reason += fmt.Sprintf("; %s, with %s not tried", cut, english.Plural(len(r.Flows)-len(e.flows), "flow", ""))
	}
	switch {
	case err != nil:
		r.Status, r.Reason = history.Errored, err.Error()
	case cut == errInterrupted:
		r.Status = history.Stopped
	case len(r.Findings) > 0:
		r.Status = history.Failed
	case !e.hasSurveyed:
		r.Status = history.Stopped // Nothing was looked at, which must not pass for a clean site.
	default:
		r.Status = history.Success
	}
}

// completed adds the ending to an overview.
func (e *explorer) completed(o history.Overview) history.Overview {
	r, hide := e.result, e.passwords.Secrets(nil).Redact
	o.Status, o.Reason, o.Seconds, o.Usage = r.Status, hide(r.Reason), r.Seconds, r.Usage
	for _, finding := range r.Findings {
		o.Names = append(o.Names, hide(finding.Title))
	}
	return o
}

func (e *explorer) listFindings() {
	r := &e.result
	for i, s := range e.suspects {
		// Of a suspect that came up again, the last look counts.
		isOutdated := slices.ContainsFunc(e.suspects[i+1:], s.repeats)
		switch {
		case s.standing == confirmed:
			r.Findings = append(r.Findings, s.finding)
		case isOutdated, s.standing == repeated:
		case s.standing == gone:
			r.Gone = append(r.Gone, s.finding)
		case s.standing == unconfirmed:
			r.Suspects = append(r.Suspects, s.finding)
		default:
			r.Suspects = append(r.Suspects, e.findingOf(s, "It did not get its second look."))
		}
	}
	r.Unconfirmed = len(r.Suspects)
}

// listSections also lists what the model has left untried, and returns how many sections it has explored.
func (e *explorer) listSections() (explored int) {
	r := &e.result
	for _, s := range e.sections {
		listed := Section{Name: s.name, URL: s.entry.URL, Status: Opened, Flows: len(s.flows) + len(s.Tried)}
		if s.like != nil {
			listed.Like = s.like.name
		}
		if listed.Flows > 0 {
			listed.Status = Explored
			explored++
		} else if s.isSeen || s.Rounds > 0 {
			listed.Status = Seen
		}
		r.Sections = append(r.Sections, listed)
		for _, name := range s.Untried {
			r.Flows = append(r.Flows, Flow{Name: name, Section: s.name, Status: NotTried})
		}
	}
	return explored
}

func (e *explorer) flowOf(f *flow) Flow {
	told := Flow{Name: f.name, Section: f.from.section.name, Steps: f.end().steps(), Status: NotCompleted}
	switch {
	case slices.ContainsFunc(e.suspects, func(s *suspect) bool {
		return (s.standing == confirmed || s.standing == repeated) && slices.Contains(f.screens, s.screen)
	}):
		told.Status = Faulty
	case f.stopped != "" || !f.worked:
		told.Reason = cmp.Or(f.stopped, "the screen did not show that it worked")
	default:
		told.Status = Worked
	}
	return told
}
