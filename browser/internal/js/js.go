// Package js holds the scripts that run in pages. Each file says what it is for.
package js

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
)

// These run in a page's own world.
var (
	//go:embed clock.js
	Clock string
	//go:embed gathered.js
	Gathered string
	//go:embed inertpdf.js
	InertPDF string
	//go:embed pdf.js
	PDF string
	//go:embed picker.js
	Picker string
	//go:embed roots.js
	Roots string
	//go:embed sockets.js
	Sockets string
	//go:embed storage.js
	Storage string
	//go:embed watch.js
	Watch string
)

var (
	//go:embed clipboard.js
	clipboard string
	//go:embed files.js
	files string
	//go:embed prompts.js
	prompts string
)

// StandIns run in a page's own world, in place of what needs a window of Chrome's or of the system's.
var StandIns = sync.OnceValue(func() string { return prompts + clipboard + files })

//go:embed inspect/*.js
var inspectFiles embed.FS

// Inspect returns the files of that folder as one script, for a world of its own.
var Inspect = sync.OnceValue(func() string { return "(() => {'use strict';\n" + InspectBody() + "})();" })

// InspectBody is Inspect without the function around it.
func InspectBody() string {
	var script strings.Builder
	names, _ := fs.Glob(inspectFiles, "inspect/*.js")
	for _, name := range names {
		source, _ := inspectFiles.ReadFile(name) // Embedded files cannot fail to be read.
		script.Write(source)
	}
	return script.String()
}
