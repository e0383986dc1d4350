package sitetest

import (
	"embed"
	"image"
	"io/fs"
	"path"
	"strings"
)

//go:embed pages
var pages embed.FS

// Case is a page with a button at 100,20 and a lamp. Each click moves the lamp to its next colour.
type Case struct{ Name, Page string }

var (
	// Plain changes at once, and is otherwise empty.
	Plain = lampPage("")
	// Delays change only after some work that the click starts.
	Delays = cases("pages/delays")
	// Restless change at once, and also all the time by themselves.
	Restless = cases("pages/restless")

	// Lamp is a point of the lamp.
	Lamp = image.Pt(350, 50)
)

// LampHue is the lamp's Hue after that many clicks.
func LampHue(clicks int) string { return []string{"red", "green", "blue"}[clicks%3] }

func lampPage(rest string) string {
	lamp, _ := pages.ReadFile("pages/lamp.html") // Embedded files cannot fail to be read.
	return string(lamp) + rest
}

func cases(dir string) []Case {
	var all []Case
	names, _ := fs.Glob(pages, dir+"/*.html")
	for _, name := range names {
		page, _ := pages.ReadFile(name)
		all = append(all, Case{Name: strings.TrimSuffix(path.Base(name), ".html"), Page: lampPage(string(page))})
	}
	return all
}
