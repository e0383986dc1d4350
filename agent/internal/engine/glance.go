package engine

import "context"

// Glance is Look without a picture and without waiting: the next step that is recorded gets the page's
// address and problems, and no outdated picture. beforeAction drops the events that the action would outdate.
func (s *Session) Glance(ctx context.Context, beforeAction bool) error {
	now, err := s.browser.Overview(ctx, beforeAction)
	if err != nil {
		return err
	}
	s.noteProblems(now.Problems, "")
	if s.screen.Size, s.screen.Tabs, s.screen.Current = now.Size, now.Tabs, now.Current; s.stale {
		s.frame, s.screen.Events = "", now.Events
	}
	return nil
}
