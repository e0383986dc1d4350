package main

import (
	"os"
	"regexp"
	"testing"
)

func TestTheImageNeedsNeitherBuildKitNorItsOwnUser(t *testing.T) {
	text, err := os.ReadFile("../../Dockerfile")
	must(t, err)
	// The older builder leaves those variables empty, and refuses the rest.
	if found := regexp.MustCompile(`(BUILD|TARGET)(PLATFORM|OS|ARCH|VARIANT)|--(mount|link|chmod)\b|<<`).Find(text); found != nil {
		t.Errorf("%s needs BuildKit", found)
	}
	wantWords(t, string(text), "chmod 1777 /home/fovea", "ENV HOME=/home/fovea")
}
