package suite

import (
	"crypto/rand"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/slot"
)

// The variables that every test has.
const (
	// UniqueName is that of the one which is new in each run.
	UniqueName = "unique"
	originName = "url"
)

const (
	mostVars     = 100
	uniqueLength = 8
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// nameLike also matches " name ", which no name has spaces for, so that it is reported.
	nameLike = regexp.MustCompile(`^ *[\pL\pN_.-]+ *$`)
)

// namesIn leaves out the slots that are meant as text, such as {{7*7}}.
func namesIn(text string) []string {
	return slices.DeleteFunc(slot.Names(text), func(name string) bool { return !nameLike.MatchString(name) })
}

// joinedSlots returns each run of slots together with the letters and digits that touch them.
func joinedSlots(text string) []string {
	inWord := func(r rune) bool { return unicode.In(r, unicode.Upper, unicode.Lower, unicode.Digit) }
	var words []string
	start, end := 0, -1
	for s := range slot.All(text) {
		if s.Start == end {
			words = words[:len(words)-1]
		} else {
			start = len(strings.TrimRightFunc(text[:s.Start], inWord))
		}
		end = len(text) - len(strings.TrimLeftFunc(text[s.End:], inWord))
		words = append(words, text[start:end])
	}
	return words
}

// followedVariables returns the values that a step's recording may follow: those that the step
// names, those of its row and flow that earlier steps have entered, and those that are new in each
// run. Any other could only match by chance. A replay knows a value only as a whole word, so
// ann{{unique}} becomes a variable of its own.
func (j *job) followedVariables(step plannedStep) map[string]string {
	vars := step.variables(j.given)
	followed := map[string]string{originName: vars[originName]}
	add := func(text string, isOwn bool) {
		for _, found := range joinedSlots(text) {
			value := vars.Fill(found)
			if value == found || !isOwn && !strings.Contains(value, vars[UniqueName]) || step.holdsLateSlot(found, vars) {
				continue
			}
			// The next user of the recording may have other values for the two, or only the first.
			if step.varies && slices.Contains(slices.Collect(maps.Values(followed)), value) {
				continue
			}
			name := slot.Names(found)[0]
			if slot.Of(name) != found {
				name = wordName(found)
			}
			followed[name] = value
		}
	}
	add(step.Text, true)
	add(slot.List(slot.Names(step.Text)), true)
	add(slot.List(step.entered), true)
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		add(slot.Of(name)+" "+j.file.Vars[name]+" "+j.test.Vars[name], false)
	}
	for _, other := range j.all() {
		add(other.Text, false)
	}
	return followed
}

// wordName is the variable for a slot together with the letters that touch it.
func wordName(word string) string { return "word_" + hash([]byte(word)) }

// joinedWords returns each slot of a test together with the letters that touch it, by its wordName.
func (j *job) joinedWords() map[string]string {
	texts := slices.Concat(slices.Collect(maps.Values(j.file.Vars)), slices.Collect(maps.Values(j.test.Vars)))
	for _, step := range j.all() {
		texts = append(texts, step.Text)
	}
	words := map[string]string{}
	for _, word := range joinedSlots(strings.Join(texts, " ")) {
		words[wordName(word)] = word
	}
	return words
}

// NewUnique returns a value of {{unique}}. It starts with a letter, as many names must, and
// goes on in digits, which most fonts make equally wide, so that it moves nothing on the page.
func NewUnique() string {
	value := make([]byte, uniqueLength)
	_, _ = rand.Read(value) // It never fails.
	for i, b := range value {
		value[i] = '0' + b%10
	}
	return "u" + string(value)
}

// anyVariables are a test's variables for no run in particular. Load reports a mistake in them.
func (f *File) anyVariables(test Test) action.Variables {
	vars, _ := f.variables(test, "http://any", NewUnique())
	return vars
}

// variableError is a mistake in the value of a variable.
type variableError struct{ name, cause string }

// variables returns the values of a test's variables, with those that they use written out.
func (f *File) variables(test Test, origin, unique string) (action.Variables, *variableError) {
	raw := map[string]string{}
	maps.Copy(raw, f.Vars)
	maps.Copy(raw, test.Vars)
	names := slices.Sorted(maps.Keys(raw))
	vars := action.Variables{originName: origin, UniqueName: unique}
	if test.row != nil {
		maps.Copy(vars, test.row.cells)
	}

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
			_, isGiven := vars[used]
			if _, ok := raw[used]; !ok && !isGiven {
				return &variableError{name, fmt.Sprintf("{{%s}} is not a variable; %s", used, suggest(used, append(names, UniqueName, originName), "{{%s}}"))}
			}
			if err := resolve(used, append(within, name)); err != nil {
				return err
			}
			size += len(vars[used])
		}
		if size > longestText {
			return &variableError{name, fmt.Sprintf("the value has more than %d bytes; shorten it", longestText)}
		}
		vars[name] = vars.Fill(raw[name])
		return nil
	}
	for _, name := range names {
		if err := resolve(name, nil); err != nil {
			return nil, err
		}
	}
	return vars, nil
}
