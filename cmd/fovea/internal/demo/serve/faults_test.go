package main

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/cmd/fovea/internal/demo"
)

var links = regexp.MustCompile(`(?:href|src|action)="(/[^"]*)"`)

// crawl returns the text of all that the home page and a filled form lead to, and the paths that are missing.
func crawl(t *testing.T, planted ...fault) (text string, missing []string) {
	t.Helper()
	site, err := demo.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer site.Close()
	handler, err := plant(site.URL, planted)
	if err != nil {
		t.Fatal(err)
	}
	fetch := func(method, path, form string) *httptest.ResponseRecorder {
		request := httptest.NewRequestWithContext(t.Context(), method, path, strings.NewReader(form))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, request)
		return response
	}
	text = fetch(http.MethodPost, "/cabins/reed-hut", "name=A&email=a@example.com&nights=3").Body.String()
	for paths, i := []string{"/"}, 0; i < len(paths); i++ {
		response := fetch(http.MethodGet, paths[i], "")
		if response.Code != http.StatusOK {
			missing = append(missing, paths[i])
		}
		text += response.Body.String()
		for _, link := range links.FindAllStringSubmatch(response.Body.String(), -1) {
			if !slices.Contains(paths, link[1]) {
				paths = append(paths, link[1])
			}
		}
	}
	return text, missing
}

func TestCleanSiteLinksToNothingThatIsMissing(t *testing.T) {
	if text, missing := crawl(t); len(missing) > 0 || !strings.Contains(text, "At the tip of a headland") {
		t.Errorf("missing: %q, or the crawl did not reach the last cabin", missing)
	}
}

func TestEachFaultChangesTheSite(t *testing.T) {
	clean, _ := crawl(t)
	for _, f := range faults {
		if text, _ := crawl(t, f); text == clean {
			t.Errorf("not planted: %s", f.description)
		}
	}
}

func TestPlantedLinkAndPictureAreMissing(t *testing.T) {
	_, missing := crawl(t, faults...)
	if want := []string{"/photos/boathouse.jpg", "/cabin/fern-hollow"}; !slices.Equal(missing, want) {
		t.Errorf("missing: %q, want %q", missing, want)
	}
}
