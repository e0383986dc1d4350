package report

import (
	"cmp"
	"image"
	"image/jpeg"
	"os"
	"regexp"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// framePath matches the only paths that may reach the page, since a run folder may come from
// somebody else. They need no escaping, and can name no scheme, host or parent.
var framePath = regexp.MustCompile(`^frames/[\w-]+\.jpg$`)

// maxImages is how many pictures are <img> elements, which print and can be saved. Chrome
// ignores loading=lazy for file: addresses, so the rest are CSS backgrounds: those are not
// read until content-visibility shows their step.
const maxImages = 100

// picture is a stored frame, and the actions to draw over it.
type picture struct {
	Src           string
	Width, Height int
	Background    bool
	Marks         []mark
}

// mark is an action and its number in its step. Evidence has no number.
type mark struct {
	history.Act
	Number int
}

// Picture returns the frame at path, or nil if the folder has no such frame.
func (p *page) Picture(path string) *picture {
	if !framePath.MatchString(path) {
		return nil
	}
	pic := readPicture(p.folder, path)
	if pic != nil {
		p.pictures++
		pic.Src, pic.Background = p.up+pic.Src, p.pictures > maxImages
	}
	return pic
}

// readPicture returns the JPEG at path, or nil if the folder has none there.
func readPicture(folder *os.Root, path string) *picture {
	file, err := folder.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	size, err := jpeg.DecodeConfig(file)
	if err != nil {
		return nil
	}
	return &picture{Src: path, Width: size.Width, Height: size.Height}
}

// Marked returns the picture from before a card's actions, under them.
func (p *page) Marked(c *card) *picture { return p.Picture(c.Before).with(c.Marks()) }

// Final returns the last screen of the run. Evidence is drawn on the picture that it was read from.
func (p *page) Final() *picture {
	for _, act := range p.Last.Acts {
		if isEvidence(act) && p.Last.Before != "" {
			return p.Picture(p.Last.Before).with([]mark{{Act: act}})
		}
	}
	return p.Picture(cmp.Or(p.End.Screen, p.Last.After, p.Last.Before))
}

func isEvidence(act history.Act) bool {
	_, isDone := actionOf(act).(action.Done)
	return len(act.Boxes) > 0 && (act.IsCheck() || isDone && act.Outcome == history.Performed)
}

func (pic *picture) with(marks []mark) *picture {
	if pic != nil {
		pic.Marks = marks
	}
	return pic
}

// outlineMargin keeps an outline off the words that it marks.
const outlineMargin = 6

// Outlines are drawn around the mark's boxes.
func (m mark) Outlines() (outlines []image.Rectangle) {
	for _, box := range m.Boxes {
		outlines = append(outlines, box.Inset(-outlineMargin))
	}
	return outlines
}

// Badge returns where the mark's number goes, or nil if there is none to draw.
func (m mark) Badge() *image.Point {
	switch {
	case m.Number == 0:
		return nil
	case len(m.Path) > 0:
		return new(m.Path[0].Add(image.Pt(40, -26)))
	case len(m.Boxes) > 0:
		return new(m.Boxes[0].Min.Sub(image.Pt(22, 22)))
	default:
		return nil
	}
}
