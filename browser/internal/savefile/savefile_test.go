package savefile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestANameIsOneVisibleFileOnEverySystem(t *testing.T) {
	for suggested, want := range map[string]string{
		"report 2024.pdf":                 "report 2024.pdf",
		"../../up.txt":                    "_.._up.txt",
		`C:\dir\a:b`:                      "C__dir_a_b",
		".partial":                        "partial",
		"..":                              "download",
		"NUL.tar.gz":                      "_NUL.tar.gz",
		"console.txt":                     "console.txt",
		"a\u202egpj.exe\x1b. ":            "agpj.exe",
		strings.Repeat("語", 200) + ".csv": strings.Repeat("語", 60) + ".csv",
		"a." + strings.Repeat("b", 300):   "a." + strings.Repeat("b", 178),
	} {
		if got := Name(suggested); got != want {
			t.Errorf("Name(%q) = %q, want %q", suggested, got, want)
		}
	}
}

func TestAFailedMoveLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	_, err := Move(filepath.Join(dir, "missing"), dir, "a.txt")
	if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
		t.Fatalf("Move returned %v, and left %v", err, left)
	}
}
