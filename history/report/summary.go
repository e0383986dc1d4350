package report

import (
	"cmp"
	"fmt"
	"image"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fovea-agent/fovea/history"
)

// Summary is the result of many runs, such as tests or the findings on a site. Its text is
// already redacted.
type Summary struct {
	Title string
	// URL is the site's, if there is one for all the entries.
	URL    string
	Status history.Status
	// Label, if set, heads the page in place of the Status.
	Label  Label
	Reason string
	// Warnings say what may have kept the entries from being all.
	Warnings []string
	// Files are offered for download. They are relative to the summary's folder, and have forward slashes.
	Files      []string
	Started    time.Time
	Seconds    float64
	ModelCalls int
	Usage      history.Usage
	Entries    []Entry
}

// Entry is one test or finding.
type Entry struct {
	Title string
	// Group says where the entry belongs, such as its file or its page.
	Group    string
	Label    Label
	Reason   string
	Seconds  float64
	Lines    []Line
	Figures  []Figure
	Problems []history.Problem
	// RunDir is the folder of the entry's own run. It is linked if it is inside the summary's.
	RunDir string
	// IsAside is set for an entry that is no result, and so is not counted.
	IsAside bool
	// Attempts are the earlier runs of a test that was retried, each of which failed.
	Attempts []Entry
}

// Label is a word for how something went, such as "healed". Entries are counted by it.
type Label struct {
	Text string
	Tone Tone
}

// Tone is a label's colour, its entry's place on the page, and its meaning in JUnit.
type Tone int

// The tones, from the end of the page to its start.
const (
	// Plain is for what was not tried.
	Plain Tone = iota
	Good
	// Warn is for what passed, but deserves a look.
	Warn
	Bad
	// Broken is for what could not be judged, because a tool failed.
	Broken
)

// String is the tone's name in the style sheet.
func (t Tone) String() string {
	return [...]string{Plain: "plain", Good: "good", Warn: "warn", Bad: "bad", Broken: "bad"}[t]
}

// Line is one step of an entry. Only Text is needed.
type Line struct {
	// Kind is a short word before the text, such as "check" or a number.
	Kind, Text string
	Label      Label
	Note       string
}

// Figure is a picture with a caption.
type Figure struct {
	Caption string
	// Path is that of a JPEG inside the summary's folder, and is not relative to it.
	Path string
	// Boxes are drawn on the picture.
	Boxes []image.Rectangle
}

// WriteSummary builds report.html in dir, with the worst entries first, and returns its absolute path.
func WriteSummary(dir string, summary Summary) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("find the report's folder: %w", err)
	}
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return "", fmt.Errorf("open the report's folder: %w", err)
	}
	defer folder.Close()
	return writePage(dir, "summary.html.tmpl", summaryPage{summary, folder}, new(error))
}

// summaryPage is what the template sees.
type summaryPage struct {
	Summary
	folder *os.Root
}

// Verdict heads the page.
func (p summaryPage) Verdict() Label { return cmp.Or(p.Label, labelOf(p.Status)) }

// Downloads links the Files.
func (p summaryPage) Downloads() []file { return filesOf(p.Files) }

// WorstFirst keeps the order of entries of one tone.
func (p summaryPage) WorstFirst() []Entry {
	return slices.SortedStableFunc(slices.Values(p.Entries), func(a, b Entry) int { return cmp.Compare(b.Label.Tone, a.Label.Tone) })
}

// NeedsAttention reports whether the entry is shown unfolded.
func (e Entry) NeedsAttention() bool { return e.Label.Tone >= Warn }

type count struct {
	Label
	Number int
}

// Counts says how many entries have each label.
func (p summaryPage) Counts() []count {
	var counts []count
	for _, entry := range slices.DeleteFunc(p.WorstFirst(), func(e Entry) bool { return e.IsAside }) {
		if i := slices.IndexFunc(counts, func(c count) bool { return c.Label == entry.Label }); i >= 0 {
			counts[i].Number++
		} else {
			counts = append(counts, count{entry.Label, 1})
		}
	}
	return counts
}

// Picture returns a figure's picture, or nil if the folder does not hold it.
func (p summaryPage) Picture(figure Figure) *picture {
	inside := p.relative(figure.Path)
	pic := readPicture(p.folder, inside)
	if pic == nil {
		return nil
	}
	pic.Src = href(inside)
	if len(figure.Boxes) > 0 {
		pic.Marks = []mark{{Act: history.Act{Boxes: figure.Boxes, Outcome: history.Refused}}}
	}
	return pic
}

// Link returns the address of an entry's own report, or "" if the folder does not hold it.
func (p summaryPage) Link(entry Entry) string {
	inside := p.relative(filepath.Join(entry.RunDir, history.ReportFile))
	if _, err := p.folder.Stat(inside); err != nil || entry.RunDir == "" {
		return ""
	}
	return href(inside)
}

// relative returns a path as seen from the folder. The folder refuses one that leads outside it.
func (p summaryPage) relative(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		if inside, err := filepath.Rel(p.folder.Name(), absolute); err == nil {
			return inside
		}
	}
	return path
}

func href(path string) string {
	return (&url.URL{Path: filepath.ToSlash(path)}).String()
}
