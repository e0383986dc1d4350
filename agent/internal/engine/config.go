package engine

import (
	"context"
	"sync"
	"time"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/overlay"
)

// Defaults for the limits of a Config that are left at zero.
const (
	DefaultMaxSteps    = 50
	DefaultMaxFailures = 5
	DefaultMaxActions  = 20
	DefaultHistory     = 12
	DefaultTimeout     = 30 * time.Minute
)

// BeforeSize is how large the picture of the last action is sent.
type BeforeSize string

// The sizes of the before picture. The empty value means BeforeHalf.
const (
	BeforeFull BeforeSize = "full"
	BeforeHalf BeforeSize = "half"
	BeforeOff  BeforeSize = "off"
)

// Config is everything about a run but its task.
type Config struct {
	// URL is the start page. Without one, the model picks it.
	URL string
	// Out is the run folder. Without one, a new folder is made in the user's state folder.
	Out string
	// Hint holds standing notes about the site, which the model gets with every task.
	Hint string

	Model model.Config
	// Frozen forbids every model call, so that a Session can only replay.
	Frozen bool
	// Escalate names a stronger model at the same endpoint, which takes the turn after a failure.
	Escalate string
	// Verify has a fresh request judge the final screen before success is reported.
	Verify bool
	// Actions are the program's own, which the model is offered beside the browser's.
	Actions []Action
	// Schema describes the structured answer that a successful run must give.
	Schema *action.DataSchema

	// Browser chooses the Chrome. Its Hosts, Secrets, DownloadDir and Marks follow from Allow,
	// Secrets, Out and Overlay, and it is an error to set them.
	Browser browser.Options

	// Overlay, GridStep and Coords override the model's profile where they are set.
	Overlay  *overlay.Style
	GridStep int
	Coords   overlay.Units
	Before   BeforeSize
	// History is how many past turns the model is shown before the older half is folded away.
	History int

	MaxSteps    int
	MaxFailures int
	MaxActions  int
	// MaxCost is in dollars. Zero means no limit.
	MaxCost float64
	Timeout time.Duration
	Keys    action.KeySet

	Secrets []guard.Secret
	Allow   []string
	// OffLimits are ports of this machine that the browser may never reach, whatever Allow says.
	OffLimits []int
	// Yes consents to irreversible actions in advance.
	Yes bool
	// Person answers questions and gives consent. Without one, a run that needs either ends.
	Person Person

	// Hold is called before each model call and each action, and may block to pause the run. If a person
	// has touched the browser meanwhile, the rest of the turn is dropped and the model is told.
	Hold func(ctx context.Context) (touched bool, err error)

	// OnScreen is given each look at the browser.
	OnScreen func(browser.Screen)
	// OnStep is called after each step has been recorded.
	OnStep func(history.Step)
	// OnProgress is told what the run is doing now, in a few words.
	OnProgress func(doing string)
	// OnWarning is told what the person should know, such as that Chrome's sandbox is off.
	OnWarning func(text string)

	// caller, if set, is asked in place of Model.
	caller Caller
}

// WarnOnce returns an OnWarning for many Sessions to share, which passes each text on only once.
// warn may be nil.
func WarnOnce(warn func(text string)) func(text string) {
	var said sync.Map
	return func(text string) {
		if _, again := said.LoadOrStore(text, true); !again && warn != nil {
			warn(text)
		}
	}
}
