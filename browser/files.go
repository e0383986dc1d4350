package browser

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/fovea-agent/fovea/browser/internal/savefile"
)

// KeepFiles moves the row's whole downloads into dir, named from its key, and returns their paths.
// No file that is there already is replaced. The Browser then knows of no download.
func (r *Row) KeepFiles(ctx context.Context, dir, key string) (kept []string, err error) {
	paths, _ := r.browser.Downloads(ctx) // The caller counts what has come.
	defer r.browser.traffic.Downloads.Reset()
	for _, path := range paths {
		moved, err := savefile.Move(path, dir, savefile.NameFor(key, filepath.Base(path), len(paths) == 1))
		if err != nil {
			return kept, fmt.Errorf("cannot keep the download %s: %w", path, err)
		}
		kept = append(kept, moved)
	}
	return kept, nil
}
