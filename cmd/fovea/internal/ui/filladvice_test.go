package ui

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// forPrograms matches a flag, a command, a column of the results, or what a model is told to answer.
var forPrograms = regexp.MustCompile(`--[a-z]|fovea_|fovea report|the command|(?i:end with (done|success))`)

// neverShown has, by file, the starts of the texts that nothing in the window can bring about.
var neverShown = map[string][]string{
	"byhand.go":                    {"a fill by hand has one browser"},
	"worker.go":                    {"Check the site for doubles"}, // The window refuses a running Chrome.
	"settle.go":                    {"give either", "settling sends nothing", "and end with done"},
	"internal/journal/layout.go":   {"fovea_"},
	"internal/journal/merge.go":    {"%s and %s differ"},
	"internal/journal/identity.go": {"--key"}, // The page lists the columns.
	"internal/journal/groups.go":   {"--group"},
	// A folder that the user has chosen, or a sheet that lies in one.
	"internal/journal/elsewhere.go": {"%s tells what became", "or for another form"},
	"internal/journal/open.go": {
		"--rows selects nothing", "%s holds a fill that starts at", "merge the shards'", "%s was filled without --shard", "%s was filled with --shard",
		"another --key or --group would move", "rows or columns have changed",
	},
	// The page gives only the answers that it has offered.
	"sheet/results.go": {"fovea_"},
	"sheet/sheet.go":   {"--dates takes", "it is a text file"},
	"sheet/dates.go":   {"--dates %q", "--dates: it has no column"},
	"sheet/text.go":    {"--encoding %q is unknown"},
}

func TestNoMessageOfAFillReachesThePageWithAFlagOrAnOrderToTheModel(t *testing.T) {
	const root = "../../../../agent/fill"
	found := 0
	must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		name := filepath.ToSlash(path)[min(len(path), len(root)+1):]
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "filltest/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		must(t, err)
		for _, text := range textsIn(file) {
			if !forPrograms.MatchString(text) || slices.ContainsFunc(neverShown[name], func(start string) bool { return strings.HasPrefix(text, start) }) {
				continue
			}
			if found++; name != "advice/advice.go" || forPrograms.MatchString(withPageWords(text)) {
				t.Errorf("%s has %q; make it a constant of the package advice, with its pageWords", name, text)
			}
		}
		return nil
	}))
	if found < len(pageWords) {
		t.Errorf("only %d such texts were found", found)
	}
}

// textsIn leaves out the advice of a sheet's questions, which the page never reads.
func textsIn(file *ast.File) (texts []string) {
	var unread ast.Node
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if called, ok := node.Fun.(*ast.Ident); ok && called.Name == "ask" {
				unread = node.Args[1]
			}
		case *ast.BasicLit:
			if text, err := strconv.Unquote(node.Value); err == nil && (unread == nil || node.Pos() < unread.Pos() || node.Pos() > unread.End()) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func TestNoAdviceBeginsWithAnother(t *testing.T) {
	for said, words := range pageWords {
		for other := range pageWords {
			if other != said && strings.HasPrefix(string(said), string(other)) {
				t.Errorf("%q may be taken for %q, and not become %q", said, other, words)
			}
		}
	}
}

func TestANoticeCallsTheSheetsLinesRows(t *testing.T) {
	for said, want := range map[string]string{
		"Line 3 is settled as saved.":                    "Row 3 is settled as saved.",
		"2 rows are held: line 3, line 5 repeats line 2": "2 rows are held: row 3, row 5 repeats row 2",
		"line 7 of journal.jsonl is damaged":             "line 7 of journal.jsonl is damaged",
		"with the old Address line 2":                    "with the old Address line 2",
	} {
		if got := asNotice(said); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
