package replay

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const fixture = "testdata/format1.json"

// fixturePage is what the fixture was recorded on. Its shapes have no font, so they look alike everywhere.
const fixturePage = `<canvas id=c style="display: block" onclick="record('shape')"></canvas>
	<ul><li>Order 17 for Ada King <button style="--x:400;--y:0" onclick="record(confirm('Cancel it?'))">Cancel</button></ul>
	<label>Reason <input style="--x:400;--y:50" onkeydown="event.key == 'Enter' && record(this.value)"></label>
	<script>const g = c.getContext('2d'); g.fillStyle = '#26c'; g.fillRect(40, 40, 20, 12)</script>`

func TestARecordingOfFormatOneStillReplays(t *testing.T) {
	s := newTestBed(t)
	s.vars = Variables{"user": "Bob Lee"}
	s.replay(s.stored(Load(fixture)),
		variation{"moved", "<br>" + strings.Replace(fixturePage, "Ada King", "Bob Lee", 1), heard("shape", "true", "Bob Lee asked"), ""})
}

func fixtureText(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func written(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "recording.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAFileSavedOnWindowsIsReadAndNotRewritten(t *testing.T) {
	plain := fixtureText(t)
	windows := "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n")
	path, fresh := written(t, windows), filepath.Join(t.TempDir(), "new", "recording.json")
	recording, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{path: windows, fresh: plain} {
		err := recording.Save(path)
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("saved as %q (%v), want %q", got, err, want)
		}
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
		"no target":         {`{"format":1,"steps":[{"action":{"type":"hover","x":1,"y":1}}]}`, "step 1: it has 0 targets"},
		"no picture":        {`{"format":1,"steps":[{"screen":"AAAA"}]}`, "damaged"},
		"newer":             {`{"format":3,"steps":"other"}`, "update fovea"},
		"oversized":         {good + strings.Repeat(" ", largestFile), "over 64 MB"},
	} {
		if _, err := Load(written(t, c.text)); err == nil || errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want an error with %q", name, err, c.want)
		}
	}
	if _, err := Load(filepath.Join(t.TempDir(), "none.json")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}
