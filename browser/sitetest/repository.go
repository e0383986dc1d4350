package sitetest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// Repository returns fovea's folder, for files that cannot be embedded. It asks the go command,
// since a build with -trimpath does not know where its source was.
var Repository = sync.OnceValues(func() (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("cannot find fovea's repository: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(goMod))), nil
})
