package suite

import (
	"crypto/rand"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The variables that every test has.
const (
	uniqueName = "unique"
	originName = "url"
)

const (
	mostVars     = 100
	uniqueLength = 8
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// placeholder also matches {{ name }}, which no name has spaces for, so that it is reported.
	placeholder = regexp.MustCompile(`\{\{ *[\pL\pN_.-]+ *\}\}`)
)

func nameOf(placeholder string) string { return strings.Trim(placeholder, "{}") }

func namesIn(text string) []string {
	names := placeholder.FindAllString(text, -1)
	for i, found := range names {
		names[i] = nameOf(found)
	}
	return names
}

// expand leaves a secret's placeholder as it is.
func expand(text string, vars map[string]string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		if value, ok := vars[nameOf(found)]; ok {
			return value
		}
		return found
	})
}

// usedBy returns the variables that a step's recording may stand on. Any other could only match
// by chance: a step that types 1 does not mean the {{quantity}} of another.
func usedBy(text string, vars map[string]string) map[string]string {
	names := append(namesIn(text), originName, uniqueName)
	used := maps.Clone(vars)
	maps.DeleteFunc(used, func(name, _ string) bool { return !slices.Contains(names, name) })
	return used
}

// newUnique returns a value of {{unique}}. It starts with a letter, as many names must, and
// goes on in digits, which most fonts make equally wide, so that it moves nothing on the page.
func newUnique() string {
	value := make([]byte, uniqueLength)
	_, _ = rand.Read(value) // It never fails.
	for i, b := range value {
		value[i] = '0' + b%10
	}
	return "u" + string(value)
}

// variableError is a mistake in the value of a variable.
type variableError struct{ name, cause string }

// variables returns the values of a test's variables, with those that they use written out.
func (f *File) variables(test Test, origin, unique string) (map[string]string, *variableError) {
	raw := map[string]string{}
	maps.Copy(raw, f.Vars)
	maps.Copy(raw, test.Vars)
	names := slices.Sorted(maps.Keys(raw))
	vars := map[string]string{originName: origin, uniqueName: unique}

	var resolve func(name string, within []string) *variableError
	resolve = func(name string, within []string) *variableError {
		if _, done := vars[name]; done {
			return nil
		}
		if slices.Contains(within, name) {
			return &variableError{name, "the value uses itself; write it out"}
		}
		size := len(raw[name])
		for _, used := range namesIn(raw[name]) {
			if _, ok := raw[used]; !ok && used != originName && used != uniqueName {
				return &variableError{name, fmt.Sprintf("{{%s}} is not a variable; %s", used, suggest(used, append(names, uniqueName, originName), "{{%s}}"))}
			}
			if err := resolve(used, append(within, name)); err != nil {
				return err
			}
			size += len(vars[used])
		}
		if size > longestText {
			return &variableError{name, fmt.Sprintf("the value has more than %d bytes; shorten it", longestText)}
		}
		vars[name] = expand(raw[name], vars)
		return nil
	}
	for _, name := range names {
		if err := resolve(name, nil); err != nil {
			return nil, err
		}
	}
	return vars, nil
}
