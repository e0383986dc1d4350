package replay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/fovea-agent/fovea/testdata/check"
)

const fixture = "testdata/format1.json"

// fixturePage is what the fixture was recorded on. Its shapes have no font, so they look alike everywhere.
const fixturePage = `<canvas id=c style="display: block" onclick="record('shape')"></canvas>
	<ul><li>Order 17 for Ada King <button style="--x:400;--y:0" onclick="record(confirm('Cancel it?'))">Cancel</button></ul>
	<label>Reason <input style="--x:400;--y:50" onkeydown="event.key == 'Enter' && record(this.value)"></label>
	<script>const g = c.getContext('2d'); g.fillStyle = '#26c'; g.fillRect(40, 40, 20, 12)</script>`

func TestARecordingOfFormatOneStillReplaysAndIsRewritten(t *testing.T) {
	s := newTestBed(t)
	s.vars = Variables{"user": "Bob Lee"}
	old := written(t, "do.json", fixtureText(t))
	path := strings.TrimSuffix(old, "json") + "txt"
	recording, err := Load(path)
	check.Must(t, err)
	moved := variation{"moved", "<br>" + strings.Replace(fixturePage, "Ada King", "Bob Lee", 1), heard("shape", "true", "Bob Lee asked"), ""}
	end := s.replay(recording, moved)
	recording, err = s.player.Revised(s.session.Dir(), end, s.vars)
	check.Must(t, err)
	check.Must(t, recording.Save(path))
	text, _ := os.ReadFile(path)
	check.Words(t, string(text), "click the canvas", `click "Cancel" in the row`, "expect a dialog", `accept the confirm "Cancel it?"`, `"{{user}} asked" into the field "Reason"`)
	if _, err := os.Stat(old); err == nil {
		t.Error("the old file is still there")
	}
	s.replay(s.stored(Load(path)), moved)
}

func fixtureText(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func written(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const plainScript = `fovea recording, format 2
# The banner comes once a day.
if it shows, click "Accept" in the dialog
scroll down 600 at 50%,50%
  expect more to show
click "Edit" in the row "{{product}}"
  expect another page
type "18,50 €" into the field "Price", replacing its text
drag the text "Card" to the area with {"x":1,"y":2,"to_x":3,"to_y":4}
  it looks like any other
click "Save" (submit)
  expect a write
hand over "the run asked a person at this point"
`

func TestAScriptIsReadHoweverItWasSavedAndIsNotRewritten(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainScript)
	for _, text := range []string{
		plainScript, utf16, "\uFEFF" + strings.ReplaceAll(plainScript, "\n", "\r\n"), strings.ReplaceAll(plainScript, "\n", "\r"),
		"\n" + strings.ReplaceAll(plainScript, "\n", " \n\n\t"), strings.TrimSpace(plainScript),
	} {
		path, fresh := written(t, "do.txt", text), filepath.Join(t.TempDir(), "new", "do.txt")
		recording, err := Load(path)
		check.Must(t, err)
		check.Must(t, recording.Save(path))
		check.Must(t, recording.Save(path+".json"))
		recording, err = Load(path + ".json")
		check.Must(t, err)
		check.Must(t, recording.Save(fresh))
		for path, want := range map[string]string{path: text, fresh: plainScript} {
			if got, _ := os.ReadFile(path); string(got) != want {
				t.Errorf("saved as %q, want %q", got, want)
			}
		}
	}
}

func TestABadScriptIsReportedWithItsLine(t *testing.T) {
	for edit, want := range map[[2]string]string{
		{plainScript, ""}:                             "line 1: it must begin",
		{"format 2", "format 3"}:                      "update fovea",
		{"scroll down", "<<<<<<< HEAD\n"}:             "line 4: \"<<<<<<< HEAD\" is no action",
		{`"Edit" in`, `"Edit in`}:                     "line 6: ",
		{"a write", "a right"}:                        `line 12: "a right" cannot be expected`,
		{`type "18`, `if it shows, type "`}:           "line 8: only a click",
		{"any other", "1,2 of AAAA"}:                  "line 10: ",
		{"# The", "expect a write\n#"}:                "line 2: this line must follow an action",
		{"expect a write", "it looks like any other"}: "line 12: the action above has no target",
	} {
		_, err := Load(written(t, "do.txt", strings.Replace(plainScript, edit[0], edit[1], 1)))
		check.Words(t, fmt.Sprint(err), "do.txt", want)
	}
}

func TestABadFileIsReportedWithItsCure(t *testing.T) {
	good := fixtureText(t)
	for name, c := range map[string]struct{ text, want string }{
		"empty":             {"", "damaged"},
		"cut off":           {good[:len(good)/2], "delete it to record again"},
		"a merge conflict":  {"<<<<<<< HEAD\n" + good, "damaged"},
		"no steps":          {`{"format":1}`, "damaged"},
		"a misspelt key":    {strings.Replace(good, `"row"`, `"rwo"`, 1), "rwo"},
		"an unknown action": {strings.Replace(good, `"click"`, `"poke"`, 1), "poke"},
		"no target":         {`{"format":1,"steps":[{"action":{"type":"hover","x":1,"y":1}}]}`, "a hover has 0 targets"},
		"no picture":        {`{"format":1,"steps":[{"screen":"AAAA"}]}`, "damaged"},
		"newer":             {`{"format":3,"steps":"other"}`, "update fovea"},
		"oversized":         {good + strings.Repeat(" ", largestFile), "over 64 MB"},
	} {
		if _, err := Load(written(t, "recording.json", c.text)); err == nil || errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want an error with %q", name, err, c.want)
		}
	}
	if _, err := Load(filepath.Join(t.TempDir(), "none.json")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}
