package disk

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is one kind of JSON file, which has its version under the key "format".
type Format struct {
	// Latest is the newest version that this fovea reads.
	Latest int
	// Strict refuses unknown keys. It is for files that people edit, where a misspelt key would
	// be a check that is silently lost.
	Strict bool
	// MaxBytes is the size of the largest file. Zero means no limit.
	MaxBytes int
	// Cure says what to do about a damaged file.
	Cure string
}

// Read decodes a file into a pointer, whichever byte order mark an editor gave it. Each of checks
// may then find it damaged. The error for a missing file matches os.ErrNotExist.
func (f Format) Read(path string, into any, checks ...func() error) error {
	data, err := f.ReadText(path)
	if err != nil {
		return err
	}
	// The version is read by itself, because a later format may have changed any other field.
	var head struct {
		Format int `json:"format"`
	}
	switch err = json.Unmarshal(data, &head); {
	case head.Format > f.Latest:
		return f.Check(path, head.Format)
	case err == nil && head.Format < 1:
		err = errors.New(`it lacks "format", so it was not written by fovea`)
	case err == nil:
		err = f.decode(data, into, checks)
	}
	if err != nil {
		return f.Damaged(path, err)
	}
	return nil
}

// ReadText returns a file's text, whichever byte order mark an editor gave it.
func (f Format) ReadText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	most := cmp.Or(f.MaxBytes, math.MaxInt-1)
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(most)+1))
	if err == nil && len(data) > most {
		err = fmt.Errorf("%s is over %d MB, which no such file is; %s", path, most>>20, f.Cure)
	}
	return data, err
}

// Damaged says what is wrong with a file. The cause is not wrapped: a missing picture must not pass for a missing file.
func (f Format) Damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged (%s); %s", path, cause.Error(), f.Cure)
}

func (f Format) decode(data []byte, into any, checks []func() error) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if f.Strict {
		decoder.DisallowUnknownFields()
	}
	err := decoder.Decode(into)
	for i := 0; i < len(checks) && err == nil; i++ {
		err = checks[i]()
	}
	return err
}

// Check refuses a file of a later version than Latest.
func (f Format) Check(path string, version int) error {
	if version > f.Latest {
		return fmt.Errorf("%s is from a newer release: it has format %d, and this fovea reads up to format %d; update fovea", path, version, f.Latest)
	}
	return nil
}

// ReplaceJSON is Replace for a value, which is indented for people to read.
func ReplaceJSON(path string, value any) error {
	return Replace(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}
