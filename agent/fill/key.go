package fill

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
	"github.com/fovea-agent/fovea/browser/slot"
)

// keyPlace is where a list or an open record shows the cell of a column.
type keyPlace struct {
	Column string      `json:"column"`
	Place  place.Place `json:"place"`
	// Order is that of a name's words there, if it is not the cell's.
	Order order `json:"order,omitempty"`
	// Repeats counts the further times that the open record itself showed it there.
	Repeats int `json:"repeats,omitempty"`
}

// order is a way in which a site turns a name round.
type order string

const (
	asWritten order = ""
	// inverted makes "Lee, Ann" of "Ann Lee", and the reverse. lastFirst makes "Lee Ann" of both.
	inverted  order = "inverted"
	lastFirst order = "last first"
)

// spell returns a cell in that order. A code stays as it is.
func (o order) spell(cell string) string {
	words := strings.Fields(cell)
	family, given, isInverted := strings.Cut(strings.Join(words, " "), ", ")
	if o == asWritten || len(words) < 2 || hasDigit(cell) {
		return cell
	}
	if !isInverted {
		family, given = words[len(words)-1], strings.Join(words[:len(words)-1], " ")
	}
	switch {
	case o == lastFirst:
		return family + " " + given
	case isInverted:
		return given + " " + family
	}
	return family + ", " + given
}

// spellings yields a cell as it is, and then in each order that changes it.
func spellings(cell string) iter.Seq2[order, string] {
	return func(yield func(order, string) bool) {
		for _, o := range []order{asWritten, inverted, lastFirst} {
			if key := o.spell(cell); (o == asWritten || key != cell) && !yield(o, key) {
				return
			}
		}
	}
}

// bind returns a target in a list's record with no words of that record but its key.
func (k keyPlace) bind(t action.Target) action.Target {
	key := slot.Of(k.Column)
	if strings.Contains(t.Words, key) {
		t.Record.Words = ""
		return t
	}
	phrases := t.Record.Phrases()
	if at := slices.IndexFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, key) }); at >= 0 {
		key = phrases[at]
	} else {
		key = strings.TrimSpace(k.Place.Before + " " + key + " " + k.Place.After)
	}
	if t.Record.Words != key {
		t.Record, t.Section, t.Nth, t.Of = action.Scope{Kind: cmp.Or(t.Record.Kind, "row"), Words: key}, "", 0, 0
	}
	if t.Role == action.TextRole {
		t.Role, t.Words = action.RowRole, ""
	}
	return t
}

// inAddress is the Kind of place of a key that nothing but the address shows.
const inAddress place.Kind = "address"

var (
	joinsBefore = regexp.MustCompile(`[\pL\pN][-_./@+']$`)
	joinsAfter  = regexp.MustCompile(`^[-_./@+'][\pL\pN]`)
)

// wholeIn finds a key in a text of which it is no mere part: SO-100 is not in SO-100-B, nor "Blue mug"
// in "Blue mug XL". Other words may follow a code, which has a digit and no space.
func wholeIn(line place.Line, key string) (from, to int, found bool) {
	from, to, found = place.Index(line.Text, key)
	if !found || line.Kind == place.Tick || joinsBefore.MatchString(line.Text[:from]) || joinsAfter.MatchString(line.Text[to:]) {
		return 0, 0, false
	}
	if line.Kind == place.Field {
		return from, to, to-from == len(line.Text)
	}
	start, end := place.Phrase(line.Text, from, to)
	isCode := hasDigit(key) && !strings.Contains(key, " ")
	isTitled := line.Kind == place.Heading || strings.HasSuffix(strings.TrimSpace(line.Text[:from]), ":")
	return from, to, isCode || len(wordsOf(line.Text[to:end])) == 0 && (isTitled || len(wordsOf(line.Text[start:from])) == 0)
}

// placeOfKey says where a line stands that shows a key, without the words that are one record's own.
func placeOfKey(page *place.Page, i int, key string) (place.Place, bool) {
	line := page.Lines[i]
	from, to, found := wholeIn(line, key)
	if !found || line.Dimmed || page.AreaOf(i) == place.Search {
		return place.Place{}, false
	}
	at := page.Stretch(i, from, to, "").Place
	if line.Kind == "" && page.RowOf(i) != 0 {
		at.Label = "" // The text before it is another of the record's values.
	}
	return place.Place{Kind: at.Kind, Label: at.Label, Before: at.Before, After: at.After, Area: at.Area}, true
}

// linesAt returns the lines that show a key at a place.
func linesAt(page *place.Page, at place.Place, key string) (lines []int) {
	for i := range page.Lines {
		if found, shows := placeOfKey(page, i, key); shows && found == at {
			lines = append(lines, i)
		}
	}
	return lines
}

// hitsIn counts the records of a list that show a key at a place. A record may show it twice.
func hitsIn(page *place.Page, at place.Place, key string) int {
	rows := map[int]bool{}
	for _, line := range linesAt(page, at, key) {
		rows[cmp.Or(page.RowOf(line), -line-1)] = true
	}
	return len(rows)
}

// isListed reports whether a line is in one of a list's records, or in a menu of them.
func isListed(page *place.Page, i int) bool {
	line := page.Lines[i]
	return line.Kind == place.Cell || line.Kind != place.Field && page.RowOf(i) != 0 && len(page.Rows(page.RowOf(i))) > 1
}

// showsAsListed reports whether a list in the foreground has a key.
func showsAsListed(page *place.Page, key string) bool {
	for i := range page.Lines {
		if _, shows := placeOfKey(page, i, key); shows && page.Lines[i].Kind == place.Cell {
			return true
		}
	}
	return false
}

// ownPlace finds where an open record shows its key: best under the column's name, then in a field,
// then in a heading. It is in none of the lines that are taken.
func ownPlace(page *place.Page, column, key string, taken func(line int, at place.Place) bool) (best place.Place, found bool) {
	bestRank := 0
	for i := range page.Lines {
		at, shows := placeOfKey(page, i, key)
		if !shows || taken(i, at) {
			continue
		}
		rank := map[place.Kind]int{place.Field: 3, place.Heading: 2}[at.Kind]
		if isListed(page, i) || at.Area == place.Navigation {
			rank = 0
		} else if at.Kind == "" && !page.Lines[i].IsControl && at.Label+at.Before != "" {
			rank = 1
		}
		if rank > 0 && resembles(at.Label, column) {
			rank += 3
		}
		if rank > bestRank {
			best, bestRank = at, rank
		}
	}
	return best, bestRank > 0
}

// resembles reports whether a label has all the words of a column's name, or the reverse.
func resembles(label, column string) bool {
	these, those := wordsOf(label), wordsOf(column)
	return len(these) > 0 && len(those) > 0 && (holdsAll(these, those) || holdsAll(those, these))
}

// addressHolds reports whether a key is a whole segment of an address, or a parameter's whole value.
func addressHolds(address, key string) bool {
	_, rest, _ := strings.Cut(address[strings.Index(address, "//")+2:], "/")
	return slices.ContainsFunc(strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("/?#&=", r) }), func(part string) bool {
		return unescaped(part) == key
	})
}

var (
	saysNone = regexp.MustCompile(`(?i)^\W*(no (\pL+ ){0,2}(records?|rows?|results?|match(es)?|items?|entries|data|hits)\b|no .{1,40} (found|match)|` +
		`0 (\pL+ )?(records|rows|results|matches)|nothing (was )?(found|match))|\bnot found\W*$`)
	cutShort = regexp.MustCompile(`(\S.{2,}?) ?(…|\.\.\.)$`)
)

// lacks reports whether a page plainly has no record of a key: it shows others at the place, or says
// that there is none, and shows the key in no form. none are the words in which the site has said so before.
func lacks(page *place.Page, at place.Place, key string, none []string) bool {
	hasList, mayShow := false, false
	for i, line := range page.Lines {
		if line.Dimmed || page.AreaOf(i) == place.Search || line.IsInput() && page.RowOf(i) == 0 {
			continue
		}
		isNone := saysNone.MatchString(line.Text) || slices.Contains(none, withoutKey(line.Text, key))
		isPeer := line.Kind == at.Kind && page.AreaOf(i) == at.Area && page.RowOf(i) != 0 && (at.Kind != place.Cell || place.Matches(at.Label, line.Label)) &&
			place.Matches(at.Before+place.AnyText, line.Text)
		hasList = hasList || isNone || isPeer && (at.Kind == place.Cell || len(page.Rows(page.RowOf(i))) > 1) ||
			line.Kind == place.Column && at.Kind == place.Cell && place.Matches(at.Label, line.Text)
		_, _, isWhole := wholeIn(line, key)
		start := cutShort.FindStringSubmatch(line.Text)
		// A page may repeat the query in red.
		mayShow = mayShow || line.IsError && !isNone && !place.Contains(line.Text, key) ||
			isPeer && !isNone && (isWhole || sameWords(line.Text, key) || start != nil && strings.HasPrefix(strings.ToLower(key), strings.ToLower(start[1])))
	}
	return hasList && !mayShow
}

func sameWords(a, b string) bool {
	return holdsAll(wordsOf(a), wordsOf(b)) && holdsAll(wordsOf(b), wordsOf(a))
}

func withoutKey(text, key string) string {
	if from, to, found := place.Index(text, key); found {
		return text[:from] + text[to:]
	}
	return text
}
