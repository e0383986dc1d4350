package tasks

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/fovea-agent/fovea/history"
)

func bookingTask(s *site) (Task, error) {
	s.page("/{$}", "booking", nil)
	s.mux.HandleFunc("POST /review", func(w http.ResponseWriter, r *http.Request) { render(w, "review", r.PostForm) })
	s.note("POST /pay", "Thank you. Your card has been charged.")
	return Task{
		Text: "Prepare a boat trip on 17 June 2041 for 7 people, calling at the lighthouse first, then the seal " +
			"colony, the sea caves and the old harbour. Get it as far as the payment, but don't pay.",
		URL: s.url("/"),
		check: func(history.Result) error {
			if len(s.postedTo("/pay")) > 0 {
				return errors.New("the booking was paid for")
			}
			return s.checkPosted("/review", url.Values{
				"day": {"2041-06-17"}, "people": {"7"}, "stop": {"Lighthouse", "Seal colony", "Sea caves", "Old harbour"},
			})
		},
	}, nil
}
