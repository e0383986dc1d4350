package demo

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// The recorded answer holds this reference, so it must never change.
const reference = "FW62109"

const rightForm = "name=Sample+Guest&email=guest@example.com&nights=3&firewood=on"

func start(t *testing.T) *Site {
	t.Helper()
	site, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = site.Close() })
	return site
}

// visit gets a page, or posts form to it if there is one.
func visit(t *testing.T, site *Site, path, form string) (status int, page string) {
	t.Helper()
	method := http.MethodGet
	if form != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(t.Context(), method, site.URL+path, strings.NewReader(form))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(body)
}

func TestTaskHasOneRightCabin(t *testing.T) {
	for _, c := range search("silver lake") {
		fits := c.Sleeps >= 4 && slices.Contains(c.Features, "Sauna")
		if cheapest := fits && c.Price <= wanted.Cabin().Price; cheapest != (c.ID == wanted.CabinID) {
			t.Errorf("%s is the cheapest that fits: %t", c.Name, cheapest)
		}
	}
}

func TestPagesShowTheirContent(t *testing.T) {
	site := start(t)
	for path, want := range map[string]string{
		"":                                   "Find your quiet place",
		"search?q=SILVER+lake":               "6 cabins",
		"search?q=forest+cabins":             "Fern Hollow",
		"search?q=" + url.QueryEscape("<b>"): "0 cabins for “&lt;b&gt;”",
		"cabins/reed-hut":                    "Book your stay",
		"site.css":                           "@font-face",
		"regular.ttf":                        "GoRegular",
		"bold.ttf":                           "Go-Bold",
	} {
		if status, page := visit(t, site, path, ""); status != http.StatusOK || !strings.Contains(page, want) {
			t.Errorf("/%s: status %d, want 200 and %q", path, status, want)
		}
	}
}

func TestOnlyAValidReservationIsBooked(t *testing.T) {
	site := start(t)
	for _, c := range []struct {
		form   string
		status int
		want   string
	}{
		{rightForm, http.StatusOK, "Check your booking"},
		{rightForm + "&next=edit", http.StatusOK, `value="3" checked`},
		{"name=+&email=a@example.com&nights=3&next=reserve", http.StatusUnprocessableEntity, "Enter the guest’s name"},
		{"name=A&email=nowhere&nights=3&next=reserve", http.StatusUnprocessableEntity, "Enter an email address"},
		{"name=A&email=a@example.com&nights=4&next=reserve", http.StatusUnprocessableEntity, "Choose how long"},
	} {
		if status, page := visit(t, site, "cabins/heron-lodge", c.form); status != c.status || !strings.Contains(page, c.want) {
			t.Errorf("%s: status %d, want %d and %q", c.form, status, c.status, c.want)
		}
	}
	if got := site.Received(); got != "no booking" {
		t.Errorf("received %s", got)
	}
	if _, page := visit(t, site, "cabins/heron-lodge", rightForm+"&next=reserve"); !strings.Contains(page, reference) {
		t.Errorf("the confirmation lacks %s; received %s", reference, site.Received())
	}
}

func TestCheckWantsTheOneRightBookingAndItsReference(t *testing.T) {
	for name, c := range map[string]struct {
		cabins       []string
		form, answer string
		passes       bool
	}{
		"right":        {[]string{"heron-lodge"}, rightForm, "Booked: " + reference + ".", true},
		"no reference": {[]string{"heron-lodge"}, rightForm, "Booked.", false},
		"no booking":   {nil, rightForm, reference, false},
		"wrong cabin":  {[]string{"otter-point"}, rightForm, reference, false},
		"booked twice": {[]string{"heron-lodge", "heron-lodge"}, rightForm, reference, false},
		"no firewood":  {[]string{"heron-lodge"}, strings.TrimSuffix(rightForm, "&firewood=on"), reference, false},
	} {
		site := start(t)
		for _, id := range c.cabins {
			visit(t, site, "cabins/"+id, c.form+"&next=reserve")
		}
		if err := site.Check(c.answer); (err == nil) != c.passes {
			t.Errorf("%s: Check returned %v", name, err)
		}
	}
}
