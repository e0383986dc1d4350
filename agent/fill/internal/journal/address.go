package journal

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
)

var (
	// visitParameter matches the names that tell of a visit, and never choose a form.
	visitParameter = regexp.MustCompile(`(?i)^((utm|mtm|pk|mc|hsa|vero|oly|gad)_\w+|_(ga|gl|hsenc|hsmi|kx)?|__hs\w+|hsctatracking|` +
		`(g|d|fb|ms|tt|tw|y|msc)clid|msclkid|[gw]braid|gclsrc|srsltid|igsh(id)?|li_fat_id|mkt_tok|s_kwcid|trk|usp|referr?er|jsessionid|phpsessid)$`)
	// pathEnding matches what a server ignores at the end of a path.
	pathEnding = regexp.MustCompile(`(?i)(/index\.(html?|php))?/?(;jsessionid=[^/]*)?$`)
)

// formAddress returns the same text for every spelling of a form's address. A fragment stays if it
// is a route, and not if it names a place on the page.
func formAddress(raw string) string {
	u, err := url.Parse(raw)
	if err != nil {
		return raw
	}
	host := strings.TrimPrefix(strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), "www.")
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	if port := u.Port(); port != "" && u.Scheme+port != "http80" && u.Scheme+port != "https443" {
		host += ":" + port
	}
	address := host + place(u.Path, u.RawQuery)
	fragment, _, _ := strings.Cut(u.Fragment, ":~:") // What follows is text for the browser to mark.
	route, query, _ := strings.Cut(strings.TrimPrefix(fragment, "!"), "?")
	if query == "" && strings.Contains(route, "=") && !strings.Contains(route, "/") {
		route, query = "", route
	}
	if within := place(route, query); within != "" && strings.ContainsAny(fragment, "/!?=") {
		address += "#" + within
	}
	return address
}

func place(route, query string) string {
	route = pathEnding.ReplaceAllString(path.Clean("/"+route), "")
	// A pair that cannot be parsed must not be lost, since it may be the one that chooses the form.
	if values, err := url.ParseQuery(query); err == nil {
		maps.DeleteFunc(values, func(name string, _ []string) bool { return visitParameter.MatchString(name) })
		query = values.Encode()
	}
	return strings.TrimSuffix(route+"?"+query, "?")
}
