package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/fovea-agent/fovea/agent/textfile"
)

// The files that are read from the working folder.
const (
	dotenvFile = ".env"
	yamlFile   = "fovea.yaml"
)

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

// readOptional is textfile.Read for a file that need not exist. A folder counts as no file: Python
// users often call their virtual environment .env.
func readOptional(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && info.IsDir():
		return "", nil
	case err == nil && !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file; replace it, or run fovea in another folder", path)
	}
	return textfile.Read(path)
}
