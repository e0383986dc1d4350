package widgets

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// bundle returns a folder with each library's script and style. It is named by all that goes into it.
func bundle(dir string) (string, error) {
	sources, _ := filepath.Glob(filepath.Join(dir, "forms", "*")) // The pattern is valid.
	sum := sha256.New()
	for _, path := range append(sources, filepath.Join(dir, "package-lock.json")) {
		source, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		sum.Write(source)
	}
	modules := filepath.Join(dir, "node_modules")
	folder := filepath.Join(modules, fmt.Sprintf(".bundles-%.8x", sum.Sum(nil)))
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	draft := fmt.Sprintf("%s-%d", folder, os.Getpid())
	args := []string{"--bundle", "--minify", "--jsx=automatic", "--log-level=error", "--outdir=" + draft}
	for _, library := range Libraries {
		args = append(args, filepath.Join(dir, "forms", library+".jsx"))
	}
	if output, err := exec.Command(filepath.Join(modules, ".bin", "esbuild"), args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("the forms could not be bundled, for which `make widgets` installs the libraries: %w\n%s", err, output)
	}
	if os.Rename(draft, folder) != nil { // Another package's test was quicker.
		return folder, os.RemoveAll(draft)
	}
	return folder, nil
}
