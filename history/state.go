package history

import (
	"cmp"
	"path/filepath"

	"github.com/adrg/xdg"
)

// StateDir is the folder for what fovea keeps between runs.
func StateDir() string { return filepath.Join(xdg.StateHome, "fovea") }

// OutDir returns out or, if that is empty, a fresh path among the runs in the state folder.
func OutDir(out string) string { return cmp.Or(out, NewDir(filepath.Join(StateDir(), "runs"))) }
