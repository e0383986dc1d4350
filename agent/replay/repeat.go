package replay

import (
	"os"
	"time"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// passPatience is short, since a missing target is how a repeat learns of its last page.
const passPatience = 2 * time.Second

// Model returns the Decider that asks the model, and lets it have a Player do the same for other items.
func Model() engine.Model { return engine.Model{Player: playerOf} }

func playerOf(runDir string, turns []history.Step, vars action.Variables) (engine.Decider, error) {
	folder, err := os.OpenRoot(runDir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	r := &recorder{folder: folder, keepsBoxes: true}
	if err := r.addTurns(turns); err != nil {
		return nil, err
	}
	return (&Recording{steps: edit(r.steps)}).Player(Variables(vars), Options{Patience: passPatience}), nil
}
