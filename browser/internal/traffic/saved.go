package traffic

import (
	"slices"

	"github.com/fovea-agent/fovea/browser/internal/page"
)

// SavedEntry reports whether the last action was an entry that its page has sent by itself, and not as a draft,
// and whether all of the answer was for it.
func (s *Writes) SavedEntry() bool {
	return page.Read(s.window, func() bool {
		return slices.ContainsFunc(s.writes, func(w *Write) bool {
			isOwn := w.turn == s.action.turn && w.isOfField && w.isScanned() && !page.OnlyReads(w.request.Method)
			return isOwn && w.class() == Submit && !w.isAside() && w.request.Purpose != Draft && w.outcome() == Accepted && !w.isCutOff
		})
	})
}
