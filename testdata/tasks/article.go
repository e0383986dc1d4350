package tasks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/history"
)

const (
	// chapters and paragraphsPerChapter make the article over 150 screens of 720 pixels long.
	chapters             = 48
	paragraphsPerChapter = 20

	wantedYear     = 1907
	wantedSentence = "Late in 1907 a runaway ballast wagon left the rails at Corvale quay and injured two porters."
)

// planted are the only sentences with the wanted year, by the chapter that they are in.
var planted = map[int]string{
	3:  "The timetable of 1907 showed four trains a day in each direction.",
	11: "A second platform was opened at Fennick in 1907, to the sound of a brass band.",
	19: "The directors called 1907 the safest year that the workshops had known.",
	26: "Receipts from wool reached their peak in 1907 and fell slowly thereafter.",
	33: wantedSentence,
	40: "Of the carriages bought in 1907, one survives as a summer house.",
	46: "The guide of 1907 praises the view from the Dunmarrow viaduct.",
}

type chapter struct {
	Title string
	// Paragraphs are lists of sentences.
	Paragraphs [][]string
}

var (
	stations = []string{"Brindlewick", "Corvale", "Dunmarrow", "Fennick", "Osterby", "Quillon", "Tarnmoor", "Wexmere"}
	actors   = []string{"the company", "the resident engineer", "a committee of shareholders", "the parish council", "the new manager"}
	deeds    = []string{"surveyed", "rebuilt", "leased", "repainted", "enlarged", "inspected", "offered to sell", "drew up plans for"}
	works    = []string{"the goods shed", "the signal cabin", "the water tower", "the cattle dock", "the footbridge", "the engine house"}
	reasons  = []string{
		"though the money had first to be borrowed", "after a long exchange of letters", "to meet the growth of the slate trade",
		"following an accident in the yard", "against the advice of the auditors", "as the harvest traffic demanded",
		"while the winter service was suspended", "at the urging of the local farmers",
	}
)

func writeArticle() []chapter {
	random := rand.New(rand.NewPCG(3, 1907))
	pick := func(words []string) string { return words[random.IntN(len(words))] }
	article := make([]chapter, chapters)
	for c := range article {
		paragraphs := make([][]string, paragraphsPerChapter)
		for p := range paragraphs {
			for range 4 + random.IntN(3) {
				year := 1870 + random.IntN(80)
				if year >= wantedYear {
					year++
				}
				paragraphs[p] = append(paragraphs[p],
					fmt.Sprintf("In %d %s %s %s at %s, %s.", year, pick(actors), pick(deeds), pick(works), pick(stations), pick(reasons)))
			}
		}
		if sentence, ok := planted[c]; ok {
			p := random.IntN(len(paragraphs))
			paragraphs[p] = slices.Insert(paragraphs[p], 2, sentence)
		}
		article[c] = chapter{fmt.Sprintf("%d. %s and %s", c+1, pick(stations), pick(works)), paragraphs}
	}
	return article
}

func articleTask(s *site) (Task, error) {
	article := writeArticle()
	s.page("/{$}", "article", article)
	return Task{
		Text: fmt.Sprintf("Which sentence of this article has the year %d in it and tells of an accident? Give it word for word.", wantedYear),
		URL:  s.url("/"),
		check: func(result history.Result) error {
			given := oneLine(result.Answer, oneLine(result.Collected...))
			if !strings.Contains(given, wantedSentence) {
				return fmt.Errorf("the answer and the collected text are %.300q, want %q", given, wantedSentence)
			}
			for _, c := range article {
				for _, sentence := range slices.Concat(c.Paragraphs...) {
					if sentence != wantedSentence && strings.Contains(given, sentence) {
						return fmt.Errorf("another sentence was given too: %q", sentence)
					}
				}
			}
			return nil
		},
	}, nil
}
