package explore

import (
	"testing"

	"github.com/fovea-agent/fovea/history"
)

func TestOnlyTheSitesOwnMistakesAreFaults(t *testing.T) {
	const page = "http://shop.test/cart"
	answered := func(status int, path string) history.Problem {
		return history.Problem{Kind: "request", Status: status, URL: "http://shop.test" + path}
	}
	for _, c := range []struct {
		problem       history.Problem
		good, withBad Kind
	}{
		{history.Problem{Kind: "exception", Text: "TypeError"}, Exception, Exception},
		{history.Problem{Kind: "console", Text: "invalid"}, ConsoleError, ""},
		{history.Problem{Kind: "request", NetError: "ERR_CONNECTION_RESET", URL: page}, FailedRequest, FailedRequest},
		{history.Problem{Kind: "request", NetError: "ERR_ABORTED", URL: page}, "", ""},
		{answered(404, "/cart"), BrokenLink, ""},
		{answered(404, "/api/stock"), FailedRequest, ""},
		{answered(404, "/mug.png?v=2"), BrokenPicture, BrokenPicture},
		{answered(404, "/favicon.svg"), "", ""},
		{answered(401, "/api/me"), "", ""},
		{answered(422, "/cart"), "", ""},
		{answered(500, "/cart"), FailedRequest, FailedRequest},
	} {
		good, _ := classify(c.problem, page, false)
		if withBad, _ := classify(c.problem, page, true); good != c.good || withBad != c.withBad {
			t.Errorf("%+v is %q, and %q after bad input; want %q and %q", c.problem, good, withBad, c.good, c.withBad)
		}
	}
}
