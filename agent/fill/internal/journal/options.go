package journal

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/agent/shard"
)

// Options say how rows are known, and which of them a run takes.
type Options struct {
	// Key names the column that tells the rows apart. Without it, a row is known by all its cells.
	Key string
	// Group names the column in which the rows of one form are equal.
	Group string
	Rows  Range
	Shard shard.Shard
	// Retry takes the failed and the rejected rows again.
	Retry  bool
	Resend Resend
	// DryRun reads the journal, and leaves it and its results as they are.
	DryRun bool
	// Settles takes the Unknown rows alone, for Settle.
	Settles bool
	// Task is for the report. URL is the start page, of which a folder has only one.
	Task, URL string
	// StateDir has the default folders, and the ledgers by which a row is known in any folder.
	// Without one, Open knows only the folder that it is given.
	StateDir string
}

// Range selects rows by their number among the data rows. The zero Range is every row.
type Range struct {
	spans []span
	// members, if set, has the rows of the groups that the spans touch.
	members map[int]bool
}

type span struct{ first, last int }

// ParseRange reads a list such as "1-10,15,20-". The empty text is every row.
func ParseRange(text string) (Range, error) {
	var r Range
	if strings.TrimSpace(text) == "" {
		return r, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		from, to, isSpan := strings.Cut(part, "-")
		first, _ := strconv.Atoi(strings.TrimSpace(from)) // What is no number is 0, which is refused.
		last := first
		if to = strings.TrimSpace(to); isSpan && to == "" {
			last = math.MaxInt
		} else if isSpan {
			last, _ = strconv.Atoi(to)
		}
		if first < 1 || last < first {
			return Range{}, fmt.Errorf("%q names no rows; count from 1, as in 1-10,15,20-", part)
		}
		r.spans = append(r.spans, span{first, last})
	}
	return r, nil
}

func (r Range) holds(number int) bool {
	return r.spans == nil || r.members[number] || slices.ContainsFunc(r.spans, func(s span) bool { return s.first <= number && number <= s.last })
}

// Resend names the kinds of row that are sent although the site may have them.
type Resend struct{ Unknown, Edited, Duplicates bool }

// ParseResend reads a list such as "unknown,edited".
func ParseResend(text string) (Resend, error) {
	var r Resend
	for kind := range strings.SplitSeq(text, ",") {
		switch strings.ToLower(strings.TrimSpace(kind)) {
		case "":
		case "unknown":
			r.Unknown = true
		case "edited":
			r.Edited = true
		case "duplicates":
			r.Duplicates = true
		default:
			return Resend{}, fmt.Errorf("%q is no kind of row; choose from unknown, edited and duplicates", kind)
		}
	}
	return r, nil
}
