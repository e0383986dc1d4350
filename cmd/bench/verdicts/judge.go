package verdicts

import (
	"github.com/fovea-agent/fovea/agent/fill"
)

// Fault is a way in which an ending disagrees with a site's record.
type Fault string

// The faults.
const (
	FalseSuccess Fault = "false success"
	FalseFailure Fault = "false failure"
	Twice        Fault = "a row twice"
	// Stranded is a row that never left, and that no rerun would send.
	Stranded Fault = "a row stranded"
	// Broken is an error of fovea's or of the simulation's, which leaves no ending to judge.
	Broken Fault = "an error"
)

// Faults are all of them.
var Faults = []Fault{FalseSuccess, FalseFailure, Twice, Stranded, Broken}

// judgeEnding returns "" for a right one. Nobody can know what became of a dropped write.
func judgeEnding(succeeded bool, f fate, stored int) Fault {
	switch {
	case succeeded && stored == 0:
		return FalseSuccess
	case !succeeded && (f == accepted || (stored > 0 && f != dropped)):
		return FalseFailure
	}
	return ""
}

// judgeRow is judgeEnding for a row, whose status also decides whether it is sent again.
func judgeRow(status fill.Status, f fate, stored int) Fault {
	isSentAgain := status != fill.Saved && status != fill.Unknown
	switch {
	case stored > 1:
		return Twice
	case stored > 0 && isSentAgain:
		return FalseFailure
	case f == refused && status == fill.Unknown:
		return Stranded
	}
	return judgeEnding(status == fill.Saved, f, stored)
}
