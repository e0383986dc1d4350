package suite

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/shard"
	"github.com/fovea-agent/fovea/agent/textfile"
)

// Shard is part Index, from 1, of Count. The zero Shard is the whole.
type Shard = shard.Shard

// A folder holds other programs' YAML too. A test file has a list of tests, or steps like ours.
var looksLikeTests = regexp.MustCompile(`(?m)^["']?tests["']?\s*:\s*(?:#.*\s*)*(?:[-\[]|\z)|^\s*-\s+(?:do|check|see):\s+\S`)

// findFiles returns the files among paths, and the test files in the folders, each once. Their
// order does not depend on that of paths.
func findFiles(paths []string) ([]string, error) {
	var found []string
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
			return nil, fmt.Errorf("%w; give a test file, or a folder of them", err)
		case info.IsDir():
			inside, err := search(path)
			if err != nil {
				return nil, err
			}
			found = append(found, inside...)
		case info.Mode().IsRegular():
			found = append(found, filepath.Clean(path))
		default:
			return nil, fmt.Errorf("%s is not a regular file; recordings are kept beside a test file, so save it first", path)
		}
	}
	slices.SortFunc(found, func(a, b string) int { return cmp.Compare(filepath.ToSlash(a), filepath.ToSlash(b)) })
	return distinct(found)
}

func search(dir string) ([]string, error) {
	var found []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(inside string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("search %s: %w; name the test files, or a folder nearer to them", dir, err)
		}
		name, path := strings.ToLower(entry.Name()), filepath.Join(dir, inside)
		leftOut := inside != "." && strings.HasPrefix(name, ".") ||
			name == "node_modules" || name == "fovea.yaml" || strings.HasSuffix(name, recordingsSuffix)
		switch {
		case entry.IsDir() && leftOut:
			return fs.SkipDir
		case !leftOut && isYAML(name) && isTestFile(path):
			found = append(found, path)
		}
		return nil
	})
	if err == nil && len(found) == 0 {
		err = fmt.Errorf("%s holds no test file; one ends in .yaml or .yml, and has a list of tests", dir)
	}
	return found, err
}

var yamlExtensions = []string{".yaml", ".yml"}

func isYAML(name string) bool { return slices.Contains(yamlExtensions, filepath.Ext(name)) }

// isTestFile also holds for a file that cannot be read at all, so that Load says why.
func isTestFile(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, err := textfile.Read(path)
	return err != nil && text == "" || looksLikeTests.MatchString(text)
}

// distinct drops a file that was named twice, and refuses two that would share their recordings.
func distinct(paths []string) ([]string, error) {
	var kept []string
	seen := map[string]bool{}
	for _, path := range paths {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		if seen[absolute] {
			continue
		}
		seen[absolute] = true
		kept = append(kept, path)
		extension := filepath.Ext(path)
		for _, other := range yamlExtensions {
			if twin := strings.TrimSuffix(path, extension) + other; !strings.EqualFold(extension, other) && isTestFile(twin) {
				return nil, fmt.Errorf("%s and %s would keep their recordings in one folder; rename one", path, twin)
			}
		}
	}
	return kept, nil
}
