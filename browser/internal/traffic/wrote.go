package traffic

import "github.com/fovea-agent/fovea/browser/internal/page"

// Wrote reports whether the last action has sent a submit that is no draft, and whether one held entered values.
func (s *Writes) Wrote() (wrote, carried bool) {
	s.window.Update(func() {
		for _, w := range s.writes {
			if w.turn == s.action.turn && w.isScanned() && w.class() == Submit && !page.OnlyReads(w.request.Method) && !w.isAside() && !w.isDraft() {
				wrote, carried = true, carried || w.request.Carries != Nothing
			}
		}
	})
	return wrote, carried
}
