package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

func loadText(t *testing.T, text string) (*File, error) {
	t.Helper()
	return Load(filepath.Join(folderOf(t, map[string]string{"site/shop.yaml": text, "outside.txt": ""}), "site", "shop.yaml"))
}

func TestAMistakeNamesItsFileLineAndKey(t *testing.T) {
	const one = "tests:\n- name: a\n  steps:\n"
	for text, want := range map[string]string{
		"url: x.test\ntest: []": "line 2: test: no such key; did you mean tests?",
		"url: x.test\n":         "line 1: tests: there are 0",
		"url: file:///etc\n":    "line 1: url:",
		one:                     "line 3: steps: the test has none",
		one + "  - check: \"Save\" is off\n  - see: b":       "(line 4: did not find",
		one + "  - see: b\n - see: c\n  - see: d":            "(line 5: did not find",
		one + "  - see: \"b\n  - see: c":                     "(line 4: found unexpected end",
		one + "  - see: a {{unique}":                         "line 4: see: a brace is missing; write {{unique}}",
		one + "  - chek: b":                                  "line 4: chek: no such key; did you mean check?",
		one + "  - press: b":                                 "line 4: press: no such key; here there can be do, check",
		one + "  - do:":                                      "line 4: do: this is empty",
		one + "  -":                                          "line 4: steps: the step is empty",
		one + "  - add a mug":                                "line 4: steps: write a key",
		one + "  - do: b\n    check: c":                      "line 5: check: the step is a do already",
		one + "  - do: b\n    do: c":                         "line 5: do: line 4 has this key too",
		one + "  - do: open order #3":                        "line 4: do: the # may start a comment",
		one + "  - do: {{name}}":                             "line 4: do: this must be text",
		one + "  - do: caf\xe9":                              "line 4: do: the text is not valid UTF-8",
		one + "  - check: total: 5":                          "(line 4: mapping values",
		one + "  - do: type {{uniqe}}":                       "line 4: do: {{uniqe}} is unknown; did you mean {{unique}}?",
		one + "  - do: type {{ unique }}":                    "did you mean {{unique}}?",
		one + "  - do: b\n- name: a":                         "line 5: name: the test at line 2 has this name too",
		one + "  - do: b\n- steps: [do: c]":                  "line 5: name: the test has none",
		one + "  - do: b\n  url: /{{id}}":                    "line 5: url: {{id}} is unknown",
		one + "  - do: b\n  clock: 01/02/2026":               "line 5: clock: write a date, year first",
		one + "  - do: b\n  viewport: wide":                  "line 5: viewport: use WIDTHxHEIGHT",
		one + "  - do: b\nvars:\n  a: '{{b}}'\n  b: '{{a}}'": "line 6: a: the value uses itself",
		one + "  - do: b\nvars: {unique: 1}":                 "line 5: unique: {{unique}} means something else",
		one + "  - do: b\nsecrets: [PASSWORD=hunter22]":      "line 5: secrets: give the name",
		one + "  - do: b\nfiles: [../outside.txt]":           "line 5: files:",
		one + "  - do: b\n---\n" + one:                       "line 6: a second YAML document",
		"setup: [do: 'be {{who}}']\n" + one + "  - do: b":    "line 1: do: {{who}} is unknown",
		"# nothing\n":                                        "is empty",
		strings.Repeat("# a long remark\n", 20_000) + one:    "larger than 256 KiB",
	} {
		_, err := loadText(t, text)
		if wantError(t, err, "shop.yaml", want); strings.Contains(err.Error(), "hunter22") {
			t.Errorf("the error repeats a secret: %v", err)
		}
	}
}

func TestAnUploadCannotLeaveTheFolderByALink(t *testing.T) {
	dir := folderOf(t, map[string]string{"site/shop.yaml": "files: link\n" + looksOnly, "outside.txt": ""})
	if err := os.Symlink(filepath.Join(dir, "outside.txt"), filepath.Join(dir, "site", "link")); err != nil {
		t.Skip("this user cannot make links:", err)
	}
	_, err := Load(filepath.Join(dir, "site", "shop.yaml"))
	wantError(t, err, "line 1: files:", "inside the test file's folder")
}

func TestWhatAliasesAndVariablesMultiplyIsRefused(t *testing.T) {
	aliases := "setup: &many\n- &one {do: " + strings.Repeat("b", 200) + "}\n" + strings.Repeat("- *one\n", 400) + "tests:\n"
	doubling := looksOnly + "vars:\n  v0: xx\n"
	for i := range 60 {
		aliases += fmt.Sprintf("- {name: t%d, steps: *many}\n", i)
		doubling += fmt.Sprintf("  v%d: '{{v%d}}{{v%[2]d}}'\n", i+1, i)
	}
	_, err := loadText(t, aliases)
	wantError(t, err, "aliases written out")
	_, err = loadText(t, doubling)
	wantError(t, err, "more than 2000 bytes")
}

func TestValuesStayTextHoweverTheFileWasSaved(t *testing.T) {
	text := "vars:\n  a: no\n  b: 007\n  c: 1.10\n  d: 2026-03-01\n  e: null\n  f: 1\u00a0000 €\n" + looksOnly
	want := map[string]string{"a": "no", "b": "007", "c": "1.10", "d": "2026-03-01", "e": "null", "f": "1\u00a0000 €"}
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	must(t, err)
	for _, saved := range []string{text, "\ufeff" + windows, wide, strings.ReplaceAll(text, "  ", "\u00a0\u00a0")} {
		file, err := loadText(t, saved)
		if must(t, err); !reflect.DeepEqual(file.Vars, want) {
			t.Errorf("read %q, want %q", file.Vars, want)
		}
	}
}

func TestASavedFileLoadsAsItWas(t *testing.T) {
	scene := Scene{URL: "http://localhost:3000", Viewport: Viewport{X: 800, Y: 600}, Clock: time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC)}
	saved := File{Path: filepath.Join(t.TempDir(), "flows.yaml"), Scene: scene}
	texts := []string{"007", "no", "order #3: {{unique}}", "{{unique}}", "!important", "two\nlines", `"quoted" and 'so'`}
	for _, text := range texts {
		saved.Tests = append(saved.Tests, Test{Name: text, Steps: []Step{{Kind: Do, Text: text}}})
	}
	must(t, saved.Save())
	loaded, err := Load(saved.Path)
	must(t, err)
	if loaded.URL != scene.URL || loaded.Viewport != scene.Viewport || !loaded.Clock.Equal(scene.Clock) {
		t.Errorf("loaded %+v, want %+v", loaded.Scene, scene)
	}
	for i, test := range loaded.Tests {
		if test.Name != texts[i] || test.Steps[0].Text != texts[i] || loaded.RecordingPath(test, 0) != saved.RecordingPath(saved.Tests[i], 0) {
			t.Errorf("loaded %+v, want %q", test, texts[i])
		}
	}
	saved.Tests[1].Name = saved.Tests[0].Name
	wantError(t, saved.Save(), "has this name too")
}
