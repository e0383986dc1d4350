package fact

import (
	"cmp"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/place"
)

// alike is the likeness from which a text is taken for a changed one, and not for another.
const alike = 0.3

// likeness is the share of words that a pattern and a text have in common, figures apart.
func likeness(pattern, text string) float64 {
	words := func(text string) []string {
		return strings.Fields(place.Literal(strings.ReplaceAll(place.AnyNumbers(text, ""), place.AnyNumber, "0")))
	}
	a, b := words(pattern), words(text)
	shared, hasWord := 0, false
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
			hasWord = hasWord || place.HasWords(word)
		}
	}
	if !hasWord && place.HasWords(pattern) {
		return 0
	}
	score := float64(shared) / float64(max(len(a), len(b), 1))
	if shared > 0 && a[0] == b[0] { // A label comes first.
		score += 0.01
	}
	return score
}

// explain says what shows in place of lines that do not.
func (f Fact) explain(p *place.Page) Finding {
	if f.Listed {
		texts, box := quote(p, func(i int) bool { return p.AreaOf(i) == "" && !p.Lines[i].IsControl })
		return fault(box, "expected a list%s, found none; the page has %s", f.where(), cmp.Or(texts, "no text"))
	}
	wanted, closest, best, standing := f.Shows[0], -1, -1.0, 0
	for i := range p.Lines {
		if !p.Stands(i, f.At) {
			continue
		}
		standing++
		fitting, next := f.run(p, i)
		if next = min(next, len(p.Lines)-1); fitting > 0 && place.Matches(f.Shows[fitting-1], p.Lines[next].Text) {
			return fault(p.Lines[next].Box, "expected %q after %q, found nothing", f.Shows[fitting], p.Lines[next].Text)
		}
		if score := float64(fitting) + likeness(f.Shows[fitting], p.Lines[next].Text); score > best {
			wanted, closest, best = f.Shows[fitting], next, score
		}
	}
	instead := func() Finding {
		return fault(p.Lines[closest].Box, "expected %q, found %q%s", wanted, p.Lines[closest].Text, f.where())
	}
	if found := f.explainRecord(p, wanted, closest); found.Fault != "" {
		return found
	}
	if best >= 0.5 || standing == 1 && f.At.Label+f.At.Row+string(f.At.Kind) != "" {
		return instead()
	}
	isNamed := func(pattern string) func(place.Line) bool {
		return func(l place.Line) bool { return place.Matches(pattern, l.Text) }
	}
	if f.At.Row != "" && !slices.ContainsFunc(p.Lines, isNamed(f.At.Row)) {
		return fault(image.Rectangle{}, "expected %q%s, found no such row", wanted, f.where())
	}
	if elsewhere := slices.IndexFunc(p.Lines, isNamed(wanted)); elsewhere >= 0 {
		at, behind := p.Of(elsewhere, ""), ""
		if at.Kind != place.Field {
			at.Row = p.RowName(elsewhere, "")
		}
		if at.Behind {
			behind = ", behind a dialog"
		}
		return fault(p.Lines[elsewhere].Box, "expected %q%s, found it only %s%s", wanted, f.where(), at, behind)
	}
	if best >= alike {
		return instead()
	}
	return f.whatStands(p, wanted)
}

// explainRecord keeps another record's row from being taken for the wanted one with a wrong name.
func (f Fact) explainRecord(p *place.Page, wanted string, closest int) Finding {
	if closest < 0 || p.RowOf(closest) == 0 || f.At.Row != "" || !place.SharesID(wanted, wanted) || place.SharesID(p.Lines[closest].Text, wanted) {
		return Finding{}
	}
	own, best := -1, -1.0
	for i, line := range p.Lines {
		if score := likeness(wanted, line.Text); p.RowOf(i) != 0 && !line.IsInput() && score > best && place.SharesID(line.Text, wanted) {
			own, best = i, score
		}
	}
	switch list := p.Blocks[p.Blocks[p.RowOf(closest)].Parent]; {
	case own >= 0:
		return fault(p.Lines[own].Box, "expected %q%s, found %q %s", wanted, f.where(), p.Lines[own].Text, p.Of(own, wanted))
	case slices.ContainsFunc(p.Lines, func(l place.Line) bool { return hides(l, wanted) }):
		return f.whatStands(p, wanted)
	default:
		return fault(list.Box, "expected %q%s, found no such row", wanted, f.where())
	}
}

// WithError adds to a fault the error that the page shows, which often is its cause.
func (found Finding) WithError(now Scene) Finding {
	shown := slices.Clone(now.Messages)
	for _, line := range now.Page.Lines {
		shown = append(shown, Message{Text: line.Text, Box: line.Box, IsError: line.IsError && !line.IsControl && strings.Contains(line.Text, " ")})
	}
	i := slices.IndexFunc(shown, func(m Message) bool { return m.IsError })
	if found.Fault == "" || i < 0 {
		return found
	}
	if said := ellipses.Replace(strconv.Quote(place.Shorten(shown[i].Text))); !strings.Contains(found.Fault, strings.TrimRight(said, `…"`)) {
		found.Fault, found.Boxes = found.Fault+"; the page shows the error "+said, append(found.Boxes, shown[i].Box)
	}
	return found
}

// whatStands words what is at the fact's place, if nothing there is like the wanted text.
func (f Fact) whatStands(p *place.Page, wanted string) Finding {
	if over := slices.IndexFunc(p.Lines, func(l place.Line) bool { return hides(l, wanted) }); over >= 0 {
		return fault(p.Lines[over].Box, "expected %q%s, found it hidden or covered, after %q", wanted, f.where(), p.Lines[over].Text)
	}
	say := func(what string, is func(line int) bool) Finding {
		texts, box := quote(p, is)
		if texts == "" {
			return Finding{}
		}
		return fault(box, "expected %q%s, found %s%s", wanted, f.where(), what, texts)
	}
	isHeading := func(i int) bool { return p.Lines[i].Kind == place.Heading && p.AreaOf(i) == f.At.Area }
	hasSection := f.At.Section == "" || slices.ContainsFunc(p.Lines, func(l place.Line) bool { return place.Matches(f.At.Section, l.Text) })
	for _, found := range []Finding{
		say("no such heading, only ", func(i int) bool { return !hasSection && isHeading(i) }),
		say("", func(i int) bool {
			return f.Below != "" && p.Stands(i, f.At) && i > 0 && place.Matches(f.Below, p.Lines[i-1].Text)
		}),
		say("only ", func(i int) bool { return p.Stands(i, f.At) && (f.At.Kind != "" || !p.Lines[i].IsControl) }),
		say("nothing there; the row has ", func(i int) bool { return f.At.Row != "" && p.IsInRow(i, f.At.Row) && !p.Lines[i].IsInput() }),
		say("nothing there; the page has ", func(i int) bool { return p.AreaOf(i) == "" && !p.Lines[i].IsControl }),
	} {
		if found.Fault != "" {
			return found
		}
	}
	return fault(image.Rectangle{}, "expected %q%s, found no text that can be read", wanted, f.where())
}

// quote lists the first few lines of some kind, and returns the box around them.
func quote(p *place.Page, is func(line int) bool) (string, image.Rectangle) {
	const mostQuoted = 4
	var texts []string
	var box image.Rectangle
	for i, line := range p.Lines {
		if !is(i) {
			continue
		}
		if len(texts) == mostQuoted {
			return strings.Join(texts, ", ") + " and more", box
		}
		texts, box = append(texts, strconv.Quote(place.Shorten(line.Text))), box.Union(line.Box)
	}
	return strings.Join(texts, ", "), box
}
