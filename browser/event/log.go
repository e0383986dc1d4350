package event

import "slices"

// mostAdvice bounds the events of one Screen that are no facts.
const mostAdvice = 12

// Log gathers events until they are taken. The zero value is empty.
type Log struct {
	events []Event
	has    map[Event]bool
	advice int
	// facts outlast Take.
	facts []Event
}

// mostFacts bounds those that a Log remembers.
const mostFacts = 100

// Facts returns the events that a statement can be about, taken or not, since ForgetFacts.
func (l *Log) Facts() []Event { return slices.Clone(l.facts) }

// ForgetFacts leaves the events that have yet to be taken as they are.
func (l *Log) ForgetFacts() { l.facts = nil }

// Add appends an event unless the log has it, and reports whether it has it now. A page full of
// blocked advertisements leaves half the room to other advice.
func (l *Log) Add(e Event) bool {
	if e.Kind.IsFact() && !slices.Contains(l.facts, e) {
		l.facts = append(l.facts[max(len(l.facts)-mostFacts+1, 0):], e)
	}
	switch {
	case l.has[e]:
		return true
	case e.Kind.IsFact():
	case l.advice >= mostAdvice, e.Kind == HostBlocked && l.advice >= mostAdvice/2:
		return false
	default:
		l.advice++
	}
	if l.has == nil {
		l.has = map[Event]bool{}
	}
	l.events, l.has[e] = append(l.events, e), true
	return true
}

// Retract removes the events of a kind about a subject, and reports whether there were any.
func (l *Log) Retract(kind Kind, subject string) (found bool) {
	l.facts = slices.DeleteFunc(l.facts, func(e Event) bool { return e.Kind == kind && e.Subject == subject })
	l.events = slices.DeleteFunc(l.events, func(e Event) bool {
		if e.Kind != kind || e.Subject != subject {
			return false
		}
		if !kind.IsFact() {
			l.advice--
		}
		delete(l.has, e)
		found = true
		return true
	})
	return found
}

// Holds reports whether an event of one of these kinds has yet to be taken.
func (l *Log) Holds(kinds ...Kind) bool {
	return slices.ContainsFunc(l.events, func(e Event) bool { return slices.Contains(kinds, e.Kind) })
}

// Take returns the events in their order, and empties the log.
func (l *Log) Take() []Event {
	events := l.events
	*l = Log{facts: l.facts}
	return events
}
