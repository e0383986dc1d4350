// Package textfile reads what people write by hand: text and YAML from any editor, and names
// that may be misspelt.
//
// It is for fovea's own use, and no promise to other programs.
package textfile

import (
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileBytes is the size of the largest file that Read accepts.
const MaxFileBytes = 256 << 10

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns a file's text, whichever byte order mark and line ends it was saved with. With
// the error for a file that is too large, it returns how the file begins.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("%w; check the path and its permissions", err)
	}
	defer file.Close()
	return Decode(file, path)
}

// Decode is Read for a file that is open, under the name that errors give it.
func Decode(file io.Reader, path string) (string, error) {
	limited := &io.LimitedReader{R: file, N: MaxFileBytes + 1}
	data, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	switch text := lineEnds.Replace(string(data)); {
	case err != nil:
		return "", err
	case limited.N == 0:
		return text, fmt.Errorf("%s is larger than %d KiB; keep only what fovea needs in it", path, MaxFileBytes>>10)
	case strings.ContainsRune(text, 0):
		return "", fmt.Errorf("%s is not text; save it as UTF-8", path)
	default:
		return text, nil
	}
}

var (
	// layout matches what comes before a line's value: the indentation, a dash and a key.
	layout = regexp.MustCompile(`(?m)^[- \x{a0}]*(?:[\w-]+[ \x{a0}]*:[ \x{a0}]*)?`)
	// notTheCause matches the start of a YAML error, and the piece of the file that it repeats, which may be a password.
	notTheCause = regexp.MustCompile(`^yaml: (line \d+: )?| '[^']{2,}'`)
)

// YAML returns the root of each document in text. Scalars stay as they were written, and aliases
// are not expanded. An error names the line, and quotes nothing.
func YAML(text string) ([]*yaml.Node, error) {
	// Text copied from a web page has no-break spaces, which YAML takes for letters.
	text = layout.ReplaceAllStringFunc(text, func(lead string) string { return strings.ReplaceAll(lead, "\u00a0", " ") })
	roots, err := documents(text)
	if err == nil {
		return roots, nil
	}
	// The parser names the line on which the enclosing block began. The mistake is in the first line that brings its error.
	lines := strings.SplitAfter(text, "\n")
	before := sort.Search(len(lines), func(i int) bool {
		_, early := documents(strings.Join(lines[:i+1], ""))
		return early != nil && early.Error() == err.Error()
	})
	return nil, fmt.Errorf("line %d: %s", before+1, notTheCause.ReplaceAllString(err.Error(), ""))
}

func documents(text string) (roots []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, document.Content[0])
	}
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

// Fold makes max-steps, max_steps and maxSteps one name.
func Fold(name string) string {
	return strings.ToLower(separators.Replace(name))
}

// Closest returns the name that misspelt most likely stands for, or "" if none is near.
func Closest(misspelt string, names []string) string {
	closest, least := "", 3
	for _, name := range names {
		if distance := levenshtein.ComputeDistance(Fold(misspelt), Fold(name)); distance < min(least, len(name)/2+1) {
			closest, least = name, distance
		}
	}
	return closest
}

var widthByHeight = regexp.MustCompile(`^(\d+) *[xX×] *(\d+)$`)

// Size reads a width and a height, such as 1280x720.
func Size(text string) (image.Point, error) {
	if sides := widthByHeight.FindStringSubmatch(text); sides != nil {
		width, widthErr := strconv.Atoi(sides[1])
		height, heightErr := strconv.Atoi(sides[2])
		if widthErr == nil && heightErr == nil && min(width, height) > 0 {
			return image.Pt(width, height), nil
		}
	}
	return image.Point{}, errors.New("use WIDTHxHEIGHT in pixels, such as 1280x720")
}

// Duration reads a time above 0, such as 2m. A bare number is in seconds.
func Duration(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil || d <= 0 {
		return 0, errors.New("use a time above 0, such as 90, 90s, 2m or 1h")
	}
	return d, nil
}
