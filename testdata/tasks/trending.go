package tasks

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/history"
)

type project struct {
	// Rank is zero for a sponsored entry.
	Rank                        int
	Name, About, Author         string
	Stars, Followers, Following string
}

var projects = []project{
	{0, "shipfast", "Deploy in one click, free for a month", "quillon-cloud", "40,112", "18,204", "0"},
	{1, "tidepool", "A tiny database for sensor readings", "wren-osterby", "9,356", "4,817", "4,178"},
	{2, "inkwell", "Plain-text notes that link themselves", "dunmarrow", "27,940", "12,630", "85"},
	{3, "tidepool-ui", "Charts for tidepool", "wren-o", "2,071", "348", "412"},
	{4, "ferryman", "Moves files between machines", "fennick-labs", "5,588", "1,905", "17"},
	{5, "lanternfish", "A dark theme for everything", "pvarrow", "1,264", "733", "209"},
}

func trendingTask(s *site) (Task, error) {
	s.mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		render(w, "trending", struct {
			Projects []project
			Ask      bool
		}{projects, len(s.postedTo("/consent")) == 0})
	})
	s.mux.Handle("POST /consent", http.RedirectHandler("/", http.StatusSeeOther))
	for _, p := range projects {
		s.page("/"+p.Author, "profile", p)
		s.page("/"+p.Author+"/"+p.Name, "project", p)
	}
	top := projects[1]
	return Task{
		Text: "How many followers does the author of the number one trending project have? Answer with the " +
			"exact number alone. Don't accept any cookies that aren't needed.",
		URL: s.url("/"),
		check: func(result history.Result) error {
			return errors.Join(
				s.checkPosted("/consent", url.Values{"cookies": {"needed"}}),
				s.checkVisited("/"+top.Author),
				checkFigure(result.Answer, top.Followers))
		},
	}, nil
}

var digits = regexp.MustCompile(`\d+`)

// checkFigure requires that an answer hold one number, with or without its commas.
func checkFigure(answer, want string) error {
	figures := func(text string) []string { return digits.FindAllString(strings.ReplaceAll(text, ",", ""), -1) }
	if !slices.Equal(figures(answer), figures(want)) {
		return fmt.Errorf("the answer is %q, want %s", answer, want)
	}
	return nil
}
