package history

import (
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
)

// Remark is something that happened in a step and that no picture shows, in words for people.
type Remark struct {
	// Kind is "" for one that stands for a notice of an earlier version.
	Kind event.Kind `json:"kind"`
	Text string     `json:"text"`
}

// IsFailure reports whether something that the task sent or fetched did not arrive.
func (r Remark) IsFailure() bool {
	return slices.Contains([]event.Kind{event.SubmitFailed, event.LoadFailed, event.LoadTimedOut, event.DownloadFailed, event.DownloadCancelled}, r.Kind)
}

// Happenings are what people are told beside a step's actions, and so not that one of those failed or was skipped.
func (s Step) Happenings() []Remark {
	all := slices.Clone(s.Remarks)
	if len(all) == 0 {
		for _, notice := range s.Notices {
			if !slices.ContainsFunc(s.Acts, func(act Act) bool { return act.Error != "" && strings.Contains(notice, act.Error) }) {
				all = append(all, Remark{Text: notice})
			}
		}
	}
	all = slices.DeleteFunc(all, func(r Remark) bool { return r.Kind == event.ActionRefused || r.Kind == event.ActionsSkipped })
	return each(all, func(r *Remark) { r.Text = s.Reword(r.Text) })
}

// Reword puts an action's Sentence wherever a text quotes one of the step's actions without the page's words:
// by its coordinates, as a notice does, or by an OwnSentence that no other of them shares, as an ending does.
func (s Step) Reword(text string) string {
	for i, act := range s.Acts {
		if len(act.Path) == 0 || act.Text == "" {
			continue
		}
		own := act.OwnSentence()
		isAlike := func(other Act) bool { return other.OwnSentence() == own }
		if !strings.Contains(text, act.Sentence()) && !slices.ContainsFunc(slices.Concat(s.Acts[:i], s.Acts[i+1:]), isAlike) {
			text = strings.ReplaceAll(text, own, act.Sentence())
		}
		text = strings.ReplaceAll(text, act.Text, act.Sentence())
	}
	return text
}
