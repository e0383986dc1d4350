package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func readSource(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../" + name)
	must(t, err)
	return string(text)
}

func TestTheArchiveHoldsEveryPageThatItLinksTo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("archives are made with sh")
	}
	dir := t.TempDir()
	must(t, exec.CommandContext(t.Context(), "sh", "../../scripts/manual.sh", dir).Run())
	manual := os.DirFS(dir)
	code, link := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`"), regexp.MustCompile(`(?:\]\(|(?:src|srcset|href)=")([^)"#:]+)[)"#]`)
	var links int
	must(t, fs.WalkDir(manual, ".", func(page string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(page) != ".md" {
			return err
		}
		text, err := fs.ReadFile(manual, page)
		for _, found := range link.FindAllSubmatch(code.ReplaceAll(text, nil), -1) {
			links++
			if _, err := fs.Stat(manual, path.Join(path.Dir(page), string(found[1]))); err != nil {
				t.Errorf("%s links to %s, which is not shipped", page, found[1])
			}
		}
		return err
	}))
	if links == 0 {
		t.Error("no link was found")
	}

	wantWords(t, readSource(t, ".goreleaser.yaml"), "sh scripts/manual.sh bin/manual", "src: bin/manual\n")
	_, packed, _ := strings.Cut(readSource(t, "scripts/dist.sh"), "set -- ")
	packed, _, _ = strings.Cut(packed, "\n")
	staged, err := fs.Glob(manual, "*")
	must(t, err)
	wantWords(t, packed, staged...)
}

func TestTheModuleCanBeInstalledByItsPath(t *testing.T) {
	module := readSource(t, "go.mod")
	wantWords(t, module, "module github.com/fovea-agent/fovea\n")
	if found := regexp.MustCompile(`(?m)^(replace|exclude)\b`).FindString(module); found != "" {
		t.Errorf("go install PATH@VERSION refuses a go.mod that has %q", found)
	}
}
