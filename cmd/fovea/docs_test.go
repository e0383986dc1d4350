package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock    = regexp.MustCompile("(?ms)^```.*?^```")
	relativeLink = regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)]+))?\)`)
	pageHeading  = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestEveryLinkOfTheManualLeadsToAFileAndAHeading(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found %d pages (%v)", len(pages), err)
	}
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		for _, link := range relativeLink.FindAllStringSubmatch(proseOf(t, page), -1) {
			file, anchor := page, link[2]
			if link[1] != "" {
				file = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(file); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			} else if anchor != "" && !slices.Contains(anchorsOf(proseOf(t, file)), anchor) {
				t.Errorf("%s links to %s#%s, which is no heading", page, link[1], anchor)
			}
		}
	}
}

// proseOf returns a page without its code blocks, whose comments look like headings.
func proseOf(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return codeBlock.ReplaceAllString(string(text), "")
}

// anchorsOf returns the anchors that GitHub gives to a page's headings.
func anchorsOf(prose string) []string {
	var anchors []string
	for _, heading := range pageHeading.FindAllStringSubmatch(prose, -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
