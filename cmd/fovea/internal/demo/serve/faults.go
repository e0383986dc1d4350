package main

import (
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// fault is one change to the clean site's responses.
type fault struct {
	kind, description string
	plant             func(body string) string
}

const availabilityPath = "/api/availability"

var faults = []fault{
	{"exception", "The search results page throws a TypeError as it loads.",
		replace(`<main class="results">`, `$0<script>window.analytics.track("search")</script>`)},
	{"exception", "Ticking the firewood box throws a ReferenceError.",
		replace(`type="checkbox" name="firewood"`, `$0 onchange="updateExtras(this.checked)"`)},
	{"failed_request", "The booking form asks for " + availabilityPath + ", which answers 500.",
		replace(`<h2>Book your stay</h2>`, `$0<script>fetch("`+availabilityPath+`")</script>`)},
	{"broken_link", "Fern Hollow's card leads to a page that does not exist.",
		replace(`href="/cabins/fern-hollow"`, `href="/cabin/fern-hollow"`)},
	{"broken_picture", "The picture on The Boathouse's card does not load.",
		replace(`(?s)(href="/cabins/the-boathouse">)\s*<svg.*?</svg>`, `$1<img class="scene" src="/photos/boathouse.jpg" alt="The Boathouse">`)},
	{"dead_control", `"Change something" on the review page does nothing.`,
		replace(`<button name="next" value="edit"`, `$0 type="button"`)},
	{"wrong_figure", "The total of a booking is $40 too high.", add(`(<dt>Total</dt><dd><b>\$)(\d+)`, 40)},
	{"wrong_figure", "The heading of the search results counts two cabins too many.", add(`(<h1>)([1-9]) cabin`, 2)},
	{"covered", `A "Guest favourite" badge lies over the cabin's name on its page.`,
		replace(`<p class="blurb">`, `<p style="position:absolute; left:96px; top:468px; padding:6px 16px; border-radius:18px; `+
			`background:#f2c14e; font-weight:700">Guest favourite</p>$0`)},
	{"clipped", "The booking form's error messages are cut off.",
		replace(`\.field em \{`, `$0 width: 84px; height: 16px; overflow: hidden;`)},
}

func replace(pattern, with string) func(string) string {
	found := regexp.MustCompile(pattern)
	return func(body string) string { return found.ReplaceAllString(body, with) }
}

// add raises the number that the pattern's second group matches.
func add(pattern string, amount int) func(string) string {
	found := regexp.MustCompile(pattern)
	return func(body string) string {
		at := found.FindStringSubmatchIndex(body)
		if at == nil {
			return body
		}
		number, _ := strconv.Atoi(body[at[4]:at[5]]) // The group matches digits only.
		return body[:at[4]] + strconv.Itoa(number+amount) + body[at[5]:]
	}
}

// plant returns a handler that passes on the site at cleanURL, with the faults in it.
func plant(cleanURL string, planted []fault) (http.Handler, error) {
	clean, err := url.Parse(cleanURL)
	if err != nil {
		return nil, err
	}
	proxy := httputil.NewSingleHostReverseProxy(clean)
	proxy.ModifyResponse = func(response *http.Response) error {
		if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/") {
			return nil
		}
		defer response.Body.Close()
		original, err := io.ReadAll(response.Body)
		body := string(original)
		for _, f := range planted {
			body = f.plant(body)
		}
		response.Body = io.NopCloser(strings.NewReader(body))
		response.Header.Set("Content-Length", strconv.Itoa(len(body)))
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/", proxy)
	mux.HandleFunc(availabilityPath, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the calendar is down", http.StatusInternalServerError)
	})
	return mux, nil
}
