package suite

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/fovea-agent/fovea/overlay/match"
)

// view is all that a model would be shown to judge a statement. Only format 1 stored more than its picture and date.
type view struct {
	Picture *picture `json:"picture"`
	// Vanished show the messages that came and went.
	Vanished []*picture `json:"vanished,omitempty"`
	Events   events     `json:"events,omitempty"`
	Tabs     int        `json:"tabs,omitempty"`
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
	// Varies is ignored. In format 1 that is apart from any Evidence in it.
	Varies boxes `json:"varies,omitempty"`
	// Anchor is where the check's first fact stood, with which the Evidence may move.
	Anchor boxes `json:"anchor,omitempty"`
	// OfFormat1 is set for a screen that proves its statement by itself, with no facts.
	OfFormat1 bool `json:"of_format_1,omitempty"`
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
	case !slices.EqualFunc(p.Events, now.Events.without(unseenInFormat1), sameEvent):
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
