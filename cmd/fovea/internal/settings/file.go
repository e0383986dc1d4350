package settings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The files that are read from the working folder.
const (
	dotenvFile = ".env"
	yamlFile   = "fovea.yaml"
)

const maxFileBytes = 256 << 10

// origin is where a value was found.
type origin struct {
	// file is empty for a flag and for the environment.
	file string
	line int
	// name is the flag, variable or key, as it was written.
	name string
}

func (o origin) String() string {
	if o.file == "" {
		return o.name
	}
	return fmt.Sprintf("%s, line %d: %s", o.file, o.line, o.name)
}

// entry is the text of one setting or variable.
type entry struct {
	origin
	text string
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readText returns a file's text, whichever byte order mark and line ends it was saved with.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%w; check the path and its permissions", err)
	}
	defer file.Close()
	limited := &io.LimitedReader{R: file, N: maxFileBytes + 1}
	data, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	switch text := string(data); {
	case err != nil:
		return "", err
	case limited.N == 0:
		return "", fmt.Errorf("%s is larger than %d KiB; keep only what fovea needs in it", path, maxFileBytes>>10)
	case strings.ContainsRune(text, 0):
		return "", fmt.Errorf("%s is not text; save it as UTF-8", path)
	default:
		return lineEnds.Replace(text), nil
	}
}

// readOptional is readText for a file that need not exist. A folder counts as no file: Python
// users often call their virtual environment .env.
func readOptional(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && info.IsDir():
		return "", nil
	case err == nil && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file; replace it, or run fovea in another folder", path)
	}
	return readText(path)
}
