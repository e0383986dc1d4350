package traffic

import (
	"net/http"
	"slices"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// Blocked is a write that a dry run has kept from leaving.
type Blocked struct {
	// Name is its method and path, fit for a person.
	Name string
	// IsSubmit is unset for a draft, a lookup, telemetry and what a page sends by itself.
	IsSubmit bool
	// Carries is set if it holds something that was entered.
	Carries bool
}

// TakeBlocked returns the writes that were blocked since the last call.
func (s *Writes) TakeBlocked() (taken []Blocked) {
	s.window.Update(func() { taken, s.blocked = s.blocked, nil })
	return taken
}

func (s *Writes) noteBlocked(w *Write) {
	if b := (Blocked{w.name, w.isPressed(), w.request.Carries != Nothing}); len(s.blocked) < mostWrites && !slices.Contains(s.blocked, b) {
		s.blocked = append(s.blocked, b)
	}
}

// isPressed reports whether a press has sent it, to a place that may keep it.
func (w *Write) isPressed() bool {
	return w.class() == Submit && !w.isAside() && !w.isOfField && (!w.request.IsRoutine || w.isDocument())
}

// passesDryRun lets through GraphQL queries and GETs. A form may save by a GET too, so one that was
// said to submit, or that holds more than the one value of a search, stays.
func (w *Write) passesDryRun() bool {
	if !page.OnlyReads(w.request.Method) {
		return w.request.Method == http.MethodPost && w.request.Purpose == Query
	}
	isSearch := !w.action.IsLabelled && !slices.ContainsFunc(w.carried, func(value string) bool { return value != w.carried[0] })
	return !w.class().isWork() || isSearch
}
