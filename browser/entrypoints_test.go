package browser

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// entryPoint is a function that Go calls by name: one of watch.js, or else one of `fovea`.
type entryPoint struct {
	name    string
	watcher bool
}

// entryPoints leads to a place where each is written.
type entryPoints map[entryPoint]string

// Go names an entry point in a literal, which is either a call such as "fovea.element(%d)" or the
// argument for a parameter that is declared as `function string`.
func TestGoCallsExactlyTheEntryPointsThatTheScriptsDefine(t *testing.T) {
	defined, called := definedEntryPoints(t), calledEntryPoints(t)
	if len(defined) == 0 {
		t.Fatal("found no entry point")
	}
	for entry, place := range called {
		if defined[entry] == "" {
			t.Errorf("%s calls %q, which its script does not define", place, entry.name)
		}
	}
	for entry, place := range defined {
		if called[entry] == "" {
			t.Errorf("%s defines %q, which Go never passes to a `function string` parameter", place, entry.name)
		}
	}
}

// sourcesBelow reads the files of one extension in this folder and below, without the tests'.
func sourcesBelow(t *testing.T, extension string) map[string]string {
	t.Helper()
	sources := map[string]string{}
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != extension || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		sources[path] = string(source)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func definedEntryPoints(t *testing.T) entryPoints {
	assignment := regexp.MustCompile(`(?m)^ *fovea\.(\w+) =`)
	watcherObject := regexp.MustCompile(`@satisfies \{Watcher\} \*/ \(\{ (.*?) \}\)`)
	defined := entryPoints{}
	for path, source := range sourcesBelow(t, ".js") {
		for _, match := range assignment.FindAllStringSubmatch(source, -1) {
			defined[entryPoint{name: match[1]}] = path
		}
		for _, match := range watcherObject.FindAllStringSubmatch(source, -1) {
			for name := range strings.SplitSeq(match[1], ", ") {
				defined[entryPoint{name, true}] = path
			}
		}
	}
	delete(defined, entryPoint{"observe", true}) // It is for a later run of watch.js itself.
	return defined
}

// entryCaller is a Go function that takes the name of an entry point.
type entryCaller struct {
	argument int
	watcher  bool
}

func entryCallersIn(file *ast.File, callers map[string][]entryCaller) {
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		watcher := false
		for node := range ast.Preorder(function) {
			watcher = watcher || strings.Contains(literalText(node), "Symbol.for('fovea')")
		}
		argument := 0
		for _, field := range function.Type.Params.List {
			for _, name := range field.Names {
				if name.Name == "function" {
					callers[function.Name.Name] = append(callers[function.Name.Name], entryCaller{argument, watcher})
				}
				argument++
			}
		}
	}
}

func calledEntryPoints(t *testing.T) entryPoints {
	positions := token.NewFileSet()
	var files []*ast.File
	callers := map[string][]entryCaller{}
	for path, source := range sourcesBelow(t, ".go") {
		file, err := parser.ParseFile(positions, path, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
		entryCallersIn(file, callers)
	}
	spelledOut := regexp.MustCompile(`\bfovea\.(\w+)\(`)
	called := entryPoints{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			for _, match := range spelledOut.FindAllStringSubmatch(literalText(node), -1) {
				called[entryPoint{name: match[1]}] = positions.Position(node.Pos()).String()
			}
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			for _, caller := range callers[calleeName(call.Fun)] {
				if caller.argument < len(call.Args) && token.IsIdentifier(literalText(call.Args[caller.argument])) {
					called[entryPoint{literalText(call.Args[caller.argument]), caller.watcher}] = positions.Position(call.Pos()).String()
				}
			}
		}
	}
	return called
}

// calleeName leaves out the package or receiver, and the type arguments.
func calleeName(callee ast.Expr) string {
	switch callee := callee.(type) {
	case *ast.Ident:
		return callee.Name
	case *ast.SelectorExpr:
		return callee.Sel.Name
	case *ast.IndexExpr:
		return calleeName(callee.X)
	case *ast.IndexListExpr:
		return calleeName(callee.X)
	}
	return ""
}

// literalText is the value of a string literal, and empty for any other node.
func literalText(node ast.Node) string {
	literal, ok := node.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value) // It has been parsed.
	return text
}
