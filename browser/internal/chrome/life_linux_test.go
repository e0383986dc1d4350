package chrome

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// processesIn returns the command lines that mention dir. Those of Chrome's children name the
// profile, and the crash handler's names its database.
func processesIn(t *testing.T, dir string) []string {
	var found []string
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline"))(t) {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), dir) {
			found = append(found, string(line))
		}
	}
	return found
}

func TestStopLeavesNoProcessAndNoFile(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	temp := privateTemp(t)
	// A socket's path would not fit inside this one.
	deep := filepath.Join(temp, strings.Repeat("deep", 30))
	t.Setenv("TMPDIR", deep)

	c := start(t, Options{})
	open(t, c, serve(t, "<p>Hello"))
	if len(processesIn(t, temp)) == 0 {
		t.Fatal("no process uses the temporary folder")
	}
	stop(t, c)
	if left := processesIn(t, temp); len(left) > 0 {
		t.Errorf("still running: %q", left)
	}
	if err := os.Remove(deep); err != nil {
		t.Error(err)
	}
	wantEmpty(t, home)
}

func TestChromeDiesWithAKilledOwnerAndTheNextStartSweeps(t *testing.T) {
	const role = "FOVEA_TEST_OWNER"
	if os.Getenv(role) != "" {
		open(t, start(t, Options{Path: os.Getenv(role)}), serve(t, "<p>Hello"))
		fmt.Println("ready")
		must(io.Copy(io.Discard, os.Stdin))(t)
		return
	}

	// One of its children does not notice that the browser has gone.
	withStraggler := script(t, `sh -c 'sleep 60; :' sh "$@" 3<&- 4<&- & exec '`+must(Find(""))(t)+`' "$@"`)
	temp := privateTemp(t)
	owner := exec.CommandContext(bounded(t), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), role+"="+withStraggler)
	defer must(owner.StdinPipe())(t).Close()
	output := bufio.NewReader(must(owner.StdoutPipe())(t))
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	if line := must(output.ReadString('\n'))(t); line != "ready\n" {
		t.Fatalf("the owner said %q", line)
	}
	if err := owner.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	wantError(t, owner.Wait(), "killed")
	eventually(t, "Chrome is gone", func() bool { return len(processesIn(t, temp)) == 0 })
	if left := must(os.ReadDir(temp))(t); len(left) != 1 {
		t.Fatalf("the killed run left %v, want its one folder", left)
	}

	stop(t, start(t, Options{}))
	wantEmpty(t, temp)
}

func TestAHeadedStartWithoutADisplaySaysSo(t *testing.T) {
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	_, err := Start(bounded(t), Options{})
	wantError(t, err, "no display", "--headless")
}

func TestFindPrefersAFullBrowserToAHeadlessShell(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"chrome-headless-shell", "microsoft-edge"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	if got := must(Find(""))(t); filepath.Base(got) != "microsoft-edge" {
		t.Errorf("found %s", got)
	}
}
