package suite

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/overlay/match"
)

const (
	// What varies may cover one part in this many of a screen.
	variesPart = 20
	// variesMargin widens what varies, for the next digit of a clock or a longer word.
	variesMargin = 32
)

// view is all that a model would be shown to judge a statement.
type view struct {
	Picture *picture `json:"picture"`
	// Vanished show the messages that came and went.
	Vanished []*picture `json:"vanished,omitempty"`
	Events   events     `json:"events,omitempty"`
	Tabs     int        `json:"tabs"`
	// In a baseline, these are nil unless the statement could rest on them.
	Title *string `json:"title,omitempty"`
	Path  *string `json:"path,omitempty"`
	Today *string `json:"today,omitempty"`
}

// isFleeting reports whether looking again would lose something.
func (v view) isFleeting() bool { return len(v.Vanished)+len(v.Events) > 0 }

// baseline is a view on which a statement held.
type baseline struct {
	Statement string `json:"statement"`
	Observed  string `json:"observed"`
	view
	Evidence boxes `json:"evidence,omitempty"`
	// Varies is ignored, apart from any Evidence in it.
	Varies boxes `json:"varies,omitempty"`
	// Ignores are the kinds of event that were not yet noted when the screen was stored.
	Ignores []event.Kind `json:"ignores,omitempty"`
}

var (
	aboutTitle = regexp.MustCompile(`(?i)\b(titled?|tabs?)\b`)
	aboutPath  = regexp.MustCompile(`(?i)\b(urls?|address|path|route|query|location|redirect\w*)\b|/\pL`)
	aboutToday = regexp.MustCompile(`(?i)\b(today|tomorrow|yesterday|(this|next|last|current) (date|day|week|month|year))\b`)
)

// newBaseline keeps the title and the path only if the verdict could rest on them, since they often
// hold a number that is new in each run. One with no evidence on the screen rests on something else.
func newBaseline(statement string, seen view, verdict engine.Verdict) baseline {
	said := strings.ToLower(statement + "\n" + verdict.Observed)
	restsOn := func(value string, topic *regexp.Regexp) bool {
		return len(verdict.Evidence) == 0 || topic.MatchString(statement) || len(value) > 1 && strings.Contains(said, strings.ToLower(value))
	}
	if !restsOn(*seen.Title, aboutTitle) {
		seen.Title = nil
	}
	if !restsOn(*seen.Path, aboutPath) {
		seen.Path = nil
	}
	if !aboutToday.MatchString(statement) {
		seen.Today = nil
	}
	return baseline{Statement: statement, Observed: verdict.Observed, view: seen, Evidence: verdict.Evidence}
}

// difference is how a view differs from a baseline. The zero value is a match.
type difference struct {
	regions match.Regions
	// other names a difference that the picture does not show.
	other string
}

func (d difference) isNone() bool { return d.regions.Empty() && d.other == "" }

func (d difference) String() string {
	return cmp.Or(d.other, "the screen differs from the one on which the check held")
}

func (p *baseline) compare(now view) (d difference, err error) {
	if d.other, err = p.compareRest(now); err != nil {
		return d, err
	}
	size := p.Picture.Size()
	ignored := match.Covering(size, p.Varies...).Without(match.Covering(size, p.Evidence...))
	d.regions, err = differing(p.Picture, now.Picture, ignored)
	return d, err
}

// compareRest names the first difference outside the picture, or returns "".
func (p *baseline) compareRest(now view) (string, error) {
	for _, fact := range []struct {
		name     string
		was, now *string
	}{{"title", p.Title, now.Title}, {"address", p.Path, now.Path}, {"date", p.Today, now.Today}} {
		if fact.was != nil && *fact.was != *fact.now {
			return fmt.Sprintf("the %s is %q, and was %q when the check held", fact.name, *fact.now, *fact.was), nil
		}
	}
	switch {
	case p.Tabs != now.Tabs:
		return fmt.Sprintf("the number of tabs is %d, and was %d when the check held", now.Tabs, p.Tabs), nil
	case !slices.EqualFunc(p.Events, now.Events.without(p.Ignores), sameEvent):
		return fmt.Sprintf("the browser's notices are %q, and were %q when the check held", now.Events, p.Events), nil
	case len(p.Vanished) != len(now.Vanished):
		return fmt.Sprintf("the number of messages that came and went is %d, and was %d when the check held", len(now.Vanished), len(p.Vanished)), nil
	}
	for i, was := range p.Vanished {
		if regions, err := differing(was, now.Vanished[i], match.Regions{}); err != nil || !regions.Empty() {
			return "a message that came and went differs from the one with which the check held", err
		}
	}
	return "", nil
}

// differing returns where two pictures differ, apart from the ignored tiles and a caret.
func differing(a, b *picture, ignored match.Regions) (match.Regions, error) {
	was, err := a.Pixels()
	if err != nil {
		return match.Regions{}, err
	}
	now, err := b.Pixels()
	if err != nil {
		return match.Regions{}, err
	}
	regions := match.Diff(was, now)
	if a.Size() != b.Size() {
		return regions, nil
	}
	regions = regions.Without(ignored)
	if areas := regions.Boxes(); len(areas) == 1 && isCaret(was, now, areas[0]) {
		return match.Regions{}, nil
	}
	return regions, nil
}

func isCaret(a, b *image.YCbCr, area image.Rectangle) bool {
	return match.OnlyCaret(a.SubImage(area).(*image.YCbCr), b.SubImage(area).(*image.YCbCr))
}

// learn takes the differences from another baseline of the statement, made of the view seen, as
// regions that vary, if they are small and clear of the evidence of both. It reports whether it did.
func (p *baseline) learn(fresh baseline, seen view) (bool, error) {
	size := p.Picture.Size()
	if len(p.Evidence) == 0 || len(fresh.Evidence) == 0 || fresh.Picture.Size() != size {
		return false, nil
	}
	if other, err := p.compareRest(seen); err != nil || other != "" {
		return false, err
	}
	changed, err := differing(p.Picture, fresh.Picture, match.Regions{})
	if err != nil {
		return false, err
	}
	evidence := distinctBoxes(slices.Concat(p.Evidence, fresh.Evidence))
	if slices.ContainsFunc(evidence, changed.Overlaps) {
		return false, nil
	}
	varies := slices.Clone(p.Varies)
	for _, area := range changed.Boxes() {
		area.Min.X, area.Max.X = area.Min.X-variesMargin, area.Max.X+variesMargin
		varies = append(varies, area.Intersect(image.Rectangle{Max: size}))
	}
	if variesPart*match.Covering(size, varies...).Area() > size.X*size.Y {
		return false, nil
	}
	p.Evidence, p.Varies = evidence, distinctBoxes(varies)
	p.Title, p.Path = cmp.Or(p.Title, fresh.Title), cmp.Or(p.Path, fresh.Path)
	return true, nil
}

// distinctBoxes leaves out each box that lies inside an earlier one.
func distinctBoxes(all boxes) boxes {
	var kept boxes
	for _, box := range all {
		if !slices.ContainsFunc(kept, box.In) {
			kept = append(kept, box)
		}
	}
	return kept
}
