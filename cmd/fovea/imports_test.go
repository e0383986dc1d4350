package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/fovea-agent/fovea/"

// layers has every package. One may import only those on later lines, and a new one needs its place here.
// A test may import any package of its own top-level folder too, testdata/check and testdata/widgets.
var layers = [][]string{
	{"cmd/bench", "cmd/bench/eval"},
	{"cmd/bench/eval/miniwob", "cmd/bench/eval/sites", "cmd/bench/eval/webarena"},
	{"cmd/bench/eval/trial", "cmd/bench/tokens", "cmd/bench/verdicts"},
	{"cmd/fovea", "cmd/fovea/internal/demo/serve"},
	{"cmd/fovea/internal/ui", "cmd/fovea/internal/mcp"},
	{"cmd/fovea/internal/terminal", "cmd/fovea/internal/settings", "cmd/fovea/internal/demo", "cmd/fovea/internal/caller", "cmd/fovea/internal/scaffold"},

	{"agent"},
	{"agent/explore"},
	{"agent/suite", "agent/fill", "agent/fill/filltest"},
	{"agent/fill/internal/journal", "agent/fill/internal/binding"},
	{"agent/remote"},
	{"agent/replay", "agent/fill/sheet", "agent/fill/advice"},
	{"agent/internal/engine"},
	{"agent/calibrate", "agent/internal/source"},
	{"agent/model", "agent/model/apispec"},
	{"agent/model/modeltest", "agent/shard", "agent/textfile"},

	{"testdata/tasks/try", "testdata/widgets/serve"},
	{"testdata/tasks", "testdata/check"},
	{"testdata/widgets"},

	{"history/report", "history/gif", "history/export"},
	{"history"},
	{"history/disk"},

	{"browser/browsertest", "browser/baseline"},
	{"browser"},
	{"browser/internal/controls"},
	{"browser/internal/form"},
	{"browser/internal/target"},
	{"browser/internal/screen"},
	{"browser/internal/input"},
	{"browser/internal/traffic"},
	{"browser/internal/page"},
	{"browser/sitetest", "browser/fact/facttest", "browser/gesture/gesturetest"},
	{"browser/internal/chrome", "browser/internal/proxy", "browser/internal/js", "browser/internal/savefile"},
	{"browser/internal/devtools", "browser/proctree"},
	{"browser/fact", "browser/gesture"},
	{"browser/action", "browser/guard", "browser/event"},
	{"browser/place"},
	{"browser/slot", "browser/poll", "browser/guard/guardtest"},

	{"overlay", "overlay/match"},
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, pkg) })
}

func topFolder(pkg string) string { return strings.Split(pkg, "/")[0] }

// importsByFile reads every Go file of the module, whichever system it is for.
func importsByFile(t *testing.T) map[string][]string {
	imports := map[string][]string{}
	must(t, fs.WalkDir(os.DirFS("../.."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "node_modules" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".go":
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports[name] = nil
		for _, spec := range file.Imports {
			if pkg, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); isOurs {
				imports[name] = append(imports[name], pkg)
			}
		}
		return nil
	}))
	return imports
}

func TestImportsPointDownTheLayers(t *testing.T) {
	t.Parallel()
	// Each folder's lines stand together, so no folder can import one that imports it.
	var declared []string
	for _, pkg := range slices.Concat(layers...) {
		declared = append(declared, topFolder(pkg))
	}
	want := []string{"cmd", "agent", "testdata", "history", "browser", "overlay"}
	if declared = slices.Compact(declared); !slices.Equal(declared, want) {
		t.Errorf("the layers go through the folders %q, want %q", declared, want)
	}
	found := map[string]bool{}
	for file, imports := range importsByFile(t) {
		own := path.Dir(file)
		if found[topFolder(own)] = true; layerOf(own) < 0 {
			t.Errorf("%s is in a package that layers lacks", file)
		}
		for _, pkg := range imports {
			isOwnTest := strings.HasSuffix(file, "_test.go") && (topFolder(pkg) == topFolder(own) || pkg == "testdata/check" || pkg == "testdata/widgets")
			if !isOwnTest && layerOf(pkg) <= layerOf(own) {
				t.Errorf("%s imports %s, which is not below it", file, pkg)
			}
		}
	}
	if got := slices.Sorted(maps.Keys(found)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the top-level Go folders are %q, want %q", got, want)
	}
}

func TestTheBinaryHoldsNoHelperOfTheTests(t *testing.T) {
	t.Parallel()
	imports := importsByFile(t)
	shipped := []string{"cmd/fovea"}
	for i := 0; i < len(shipped); i++ {
		for file, imported := range imports {
			if path.Dir(file) != shipped[i] || strings.HasSuffix(file, "_test.go") {
				continue
			}
			for _, pkg := range imported {
				if strings.HasSuffix(pkg, "test") || path.Base(pkg) == "apispec" || topFolder(pkg) == "testdata" {
					t.Errorf("%s brings %s into the binary", file, pkg)
				}
				if !slices.Contains(shipped, pkg) {
					shipped = append(shipped, pkg)
				}
			}
		}
	}
	if !slices.Contains(shipped, "overlay") {
		t.Errorf("the binary seems to hold only %q", shipped)
	}
}
