package chrome

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// filesHolding returns the files under dir that hold an ASCII text, in UTF-8 or UTF-16.
func filesHolding(t *testing.T, dir, text string) (found []string) {
	must(0, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path) // Folders, sockets and files that have just gone hold nothing.
		if bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte(text)) {
			found = append(found, strings.TrimPrefix(path, dir))
		}
		return nil
	}))(t)
	return found
}

func TestAKeptProfileNeverHoldsWhatWasTyped(t *testing.T) {
	const typed = "dummy7typed7value"
	options := Options{ProfileDir: t.TempDir()}
	// The profile is a used one, with autofill on and a session of its own.
	must(0, os.MkdirAll(filepath.Join(options.ProfileDir, "Default", "Sessions"), 0o700))(t)
	for name, text := range map[string]string{"Preferences": `{"autofill": {"profile_enabled": true}}`, "Sessions/Session_1": typed} {
		must(0, os.WriteFile(filepath.Join(options.ProfileDir, "Default", name), []byte(text), 0o600))(t)
	}
	c := start(t, options)
	site := serve(t, `<form target=answer><input name=note></form><script>document.title = location.search</script>`)
	tab := open(t, c, site)
	evaluate(t, tab, `document.forms[0].note.focus()`)
	must(devtools.Call(bounded(t), tab, input.InsertText, input.InsertTextParams{Text: typed}))(t)
	if got := evaluate(t, tab, `[document.forms[0].note.value, document.forms[0].requestSubmit()][0]`); got != typed {
		t.Fatalf("the field holds %q", got)
	}
	open(t, c, site+"/?note="+typed)

	// Chrome writes a session 2.5 s after a change. What is on the disk then is what a kill leaves.
	time.Sleep(3 * time.Second)
	if found := filesHolding(t, options.ProfileDir, typed); found != nil {
		t.Errorf("while Chrome runs, it is in %q", found)
	}
	stop(t, c)
	if found := filesHolding(t, options.ProfileDir, typed); found != nil {
		t.Errorf("after Chrome has ended, it is in %q", found)
	}
}
