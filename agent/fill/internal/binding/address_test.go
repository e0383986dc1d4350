package binding_test

import (
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/internal/binding"
	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestACellStaysInItsPlaceInAnAddress(t *testing.T) {
	for _, c := range []struct{ address, cell, want string }{
		{"https://a.test/o/{{Key}}/edit", "SO 1/2?x#y", "https://a.test/o/SO%201%2F2%3Fx%23y/edit"},
		{"https://a.test?q={{key|upper}}&p=1", "a&b=c+d", "https://a.test?q=A%26B%3DC%2BD&p=1"},
		{"a.test:8080/#/o/{{Key}}", "{{PASSWORD}}", "a.test:8080/#/o/%7B%7BPASSWORD%7D%7D"},
		{"https://a.test/{{Key}}", "/b.test", "https://a.test/%2Fb.test"},
		{"https://a.test/o/{{Key}}", "..", "cannot be part of an address"},
		{"https://a.test/o/{{Key}}", "", "needs a value"},
		{"https://a.test{{Key}}", ".b.test", "cannot choose the site"},
		{"https://{{Key}}.a.test/", "b", "cannot choose the site"},
		{"https:/{{Key}}", "b.test", "cannot choose the site"},
		{"https:///{{Key}}", "b.test", "cannot choose the site"},
		{"{{Key}}", "https://b.test", "cannot choose the site"},
		{"https://a.test/{{Kee}}", "1", "did you mean {{Key}}"},
	} {
		s := &sheet.Sheet{Columns: []string{"Key"}, Rows: []sheet.Row{{Cells: []string{c.cell}}}}
		source, err := binding.For(s, nil)
		if err != nil {
			t.Fatal(err)
		}
		address, err := source.ParseAddress(c.address)
		got := ""
		if err == nil {
			got, err = address.For(s.Rows[0])
		}
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %q gives %q, %v; want %s", c.address, c.cell, got, err, c.want)
		}
	}
}
