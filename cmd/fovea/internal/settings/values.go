package settings

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// setter checks a setting's text and stores its value. Its error gives the cure, and leaves it
// to the caller to name the setting.
type setter func(text string) error

// into stores what parse makes of the text.
func into[T any](target *T, parse func(string) (T, error)) setter {
	return func(text string) (err error) {
		*target, err = parse(text)
		return err
	}
}

// intoPointer is into for a setting whose absence differs from its zero value.
func intoPointer[T any](target **T, parse func(string) (T, error)) setter {
	return func(text string) error {
		*target = new(T)
		return into(*target, parse)(text)
	}
}

// appendTo adds the items of a comma list, so that a flag can also be repeated.
func appendTo(target *[]string) setter {
	return func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item == "" {
				return errors.New("an item of the list is empty; remove the extra comma")
			}
			*target = append(*target, item)
		}
		return nil
	}
}

func verbatim(text string) (string, error) { return text, nil }

func oneOf[T ~string](choices ...string) func(string) (T, error) {
	return func(text string) (T, error) {
		if text = strings.ToLower(text); !slices.Contains(choices, text) {
			return "", fmt.Errorf("use one of %s", strings.Join(choices, ", "))
		}
		return T(text), nil
	}
}

func boolean(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, errors.New("use true or false")
}

func count(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("use a whole number of 1 or more")
	}
	return n, nil
}

func retries(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > 10 {
		return 0, errors.New("use a whole number from 0 to 10")
	}
	return n, nil
}

func positive(text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || n <= 0 || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, errors.New("use a number above 0, such as 0.5 or 2")
	}
	return n, nil
}

func dollars(text string) (float64, error) {
	return positive(strings.TrimPrefix(text, "$"))
}

// age is a duration that may be in days. A bare number is refused, as seconds would delete too much.
func age(text string) (time.Duration, error) {
	hours, scale := text, int64(1)
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		hours, scale = days+"h", 24
	}
	d, err := time.ParseDuration(hours)
	if err != nil || d <= 0 || int64(d) > math.MaxInt64/scale {
		return 0, errors.New("use an age with its unit, such as 30d or 12h")
	}
	return time.Duration(int64(d) * scale), nil
}

// rate reads N, N/s, N/m or N/h as a number a minute.
func rate(text string) (float64, error) {
	number, unit, _ := strings.Cut(text, "/")
	perMinute := map[string]float64{"s": 60, "": 1, "m": 1, "min": 1, "h": 1.0 / 60}[unit]
	n, err := positive(number)
	if err != nil || perMinute == 0 {
		return 0, errors.New("use rows a minute, such as 30, or give the unit, as in 2/s or 100/h")
	}
	return n * perMinute, nil
}

// shortDuration drops the zeros that Go prints: 30m, not 30m0s.
func shortDuration(d time.Duration) string {
	return strings.Replace(d.String(), "m0s", "m", 1)
}

func endpointURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("use an http or https address, such as http://localhost:11434/v1")
	}
	return text, nil
}

// A counted repeat of \pL would take megabytes.
var profileName = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)

func profileDir(name string) (string, error) {
	if !profileName.MatchString(name) || utf8.RuneCountInString(name) > 64 {
		return "", errors.New("use a name, not a path: up to 64 letters, digits, dots, dashes and underscores, such as work")
	}
	return filepath.Join(history.StateDir(), "profiles", name), nil
}

func schemaFile(path string) (*action.DataSchema, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return action.LoadDataSchema([]byte(text))
}
