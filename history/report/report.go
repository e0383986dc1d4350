// Package report turns a run folder, or the results of many runs, into a page that needs no
// server, network or script, and into JUnit XML.
package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/history/disk"
)

var (
	//go:embed *.html.tmpl
	pageSources embed.FS
	//go:embed report.css
	style string
)

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"base":    filepath.Base,
		"grouped": grouped,
		"indent":  indent,
		"isWeb":   isWeb,
		"millis":  millis,
		"seconds": func(s float64) string { return duration(s, time.Second) },
		"style":   func() template.CSS { return template.CSS(style) },
		// The hash lets the content security policy allow this sheet and no other.
		"styleHash": func() string {
			sum := sha256.Sum256([]byte(style))
			return base64.StdEncoding.EncodeToString(sum[:])
		},
	}).ParseFS(pageSources, "*.html.tmpl"))
})

// writePage makes a template the report in dir, and returns its path. It leaves the old report if
// the template's data has meanwhile put an error in failed.
func writePage(dir, name string, data any, failed *error) (string, error) {
	path := filepath.Join(dir, history.ReportFile)
	err := disk.Replace(path, func(w io.Writer) error {
		err := pages().ExecuteTemplate(w, name, data)
		return errors.Join(err, *failed)
	})
	if err != nil {
		return "", err
	}
	return path, nil
}

// labelOf is how a run's ending is shown.
func labelOf(status history.Status) Label {
	tone, isKnown := map[history.Status]Tone{history.Success: Good, history.Failed: Bad, history.Errored: Broken}[status]
	if !isKnown {
		tone = Warn
	}
	return Label{strings.ReplaceAll(string(status), "_", " "), tone}
}

// indent lays out JSON for reading, and returns "" for none or null.
func indent(data json.RawMessage) (string, error) {
	if len(data) == 0 || string(data) == "null" {
		return "", nil
	}
	var text bytes.Buffer
	err := json.Indent(&text, data, "", "  ")
	return text.String(), err
}

// isWeb reports whether address may become a link.
func isWeb(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https")
}

// grouped writes a number with a comma between its thousands.
func grouped(number int) string { return message.NewPrinter(language.English).Sprint(number) }

// millis words the sum of some milliseconds.
func millis(parts ...float64) string {
	sum := 0.0
	for _, part := range parts {
		sum += part
	}
	return duration(sum, time.Millisecond)
}

func duration(count float64, unit time.Duration) string {
	switch d := time.Duration(count * float64(unit)); {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	default:
		d = d.Round(time.Second)
		return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
	}
}
