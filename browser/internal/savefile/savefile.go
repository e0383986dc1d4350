// Package savefile keeps a file under a name that a stranger chose.
package savefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/fovea-agent/fovea/browser/guard"
)

// File systems take 255 bytes, which leaves room for a number.
const (
	longestStem      = 180
	longestExtension = 20
)

var (
	forbidden = regexp.MustCompile(`[/\\:*?"<>|\n\t]`)
	packed    = regexp.MustCompile(`(?i)\.[a-z]{3,4}\.(gz|bz2|xz|zst)$`)
	device    = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)
)

// Name returns a name that is one visible file on every system.
func Name(suggested string) string {
	name := strings.Trim(forbidden.ReplaceAllString(guard.Inert(suggested), "_"), ". ")
	if device.MatchString(name) {
		name = "_" + name
	}
	stem, extension := split(cmp.Or(name, "download"))
	return strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), longestStem)], "")+extension, ". ")
}

// NameFor returns the Name of one of a record's files. A lone one is called by the record's key alone.
func NameFor(key, suggested string, isLone bool) string {
	stem, extension := split(suggested)
	if isLone {
		return Name(key + extension)
	}
	return Name(key + " " + stem + extension)
}

func split(name string) (stem, extension string) {
	if extension = cmp.Or(packed.FindString(name), filepath.Ext(name)); len(extension) > longestExtension {
		return name, ""
	}
	return strings.TrimSuffix(name, extension), extension
}

// Move puts the file at source into dir, for its owner's eyes only, and returns its path. The
// name comes from [Name], and gets a number if it is taken.
func Move(source, dir, name string) (string, error) {
	path, err := reserve(dir, name)
	if err != nil {
		return "", err
	}
	if err = os.Chmod(source, 0o600); err == nil && os.Rename(source, path) != nil {
		err = moveAcrossDisks(source, path)
	}
	if err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	return path, nil
}

func reserve(dir, name string) (string, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	stem, extension := split(name)
	for n := 2; ; n++ {
		file, err := os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
		if err == nil {
			return file.Name(), file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		name = fmt.Sprintf("%s (%d)%s", stem, n, extension)
	}
}

func moveAcrossDisks(source, path string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	to, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_, err = io.Copy(to, from)
		err = errors.Join(err, to.Close())
	}
	if err := errors.Join(err, from.Close()); err != nil {
		return err
	}
	return os.Remove(source)
}
