package journal

import (
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

// takeUnknown makes the selected rows that are Unknown the Todo of a run that only settles them.
func (l *Journal) takeUnknown(c *matching, o Options) {
	for i, row := range c.sheet.Rows {
		who := c.rows[i]
		s := l.log.states[who.id]
		isUnknown := s.status == Unknown && who.SentAs != Saved || !s.status.IsComplete() && who.SentAs == Unknown
		if isUnknown && who.Shard == o.Shard.Index && o.Rows.holds(row.Number) {
			l.take(row, who.id, s.progress)
		}
	}
}

// Settle records whether the site has a row that was Unknown, and how that is known. One that it lacks
// is sent by the next run, which goes on from the row's last page if that was cut off.
func (l *Journal) Settle(row sheet.Row, hasArrived bool, how Outcome) error {
	attempt := attemptRecord{Status: Pending, Reason: how.Reason, Values: how.Values, ModelCalls: how.ModelCalls, Usage: how.Usage, IsSettled: true}
	switch p := l.Progress(row); {
	case hasArrived:
		attempt.Status = Saved
	case p.Address != "" && p.Unanswered != "":
		p.Unanswered = ""
		attempt.Status, attempt.Reason, attempt.Progress = Unknown, joinReasons(p.sent(), how.Reason), &p
	}
	return l.record(row, attempt, how.Picture)
}
