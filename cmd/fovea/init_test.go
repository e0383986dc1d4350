package main

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
	"go.yaml.in/yaml/v3"
)

func (u *user) read(name string) string {
	u.t.Helper()
	text, err := os.ReadFile(u.path("work/" + name))
	must(u.t, err)
	return string(text)
}

func TestInitLeavesATestThatCanBeRecordedAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	u, site := newUser(t), servePage(t, `<h1 style="--x:0;--y:0;margin:0">Blue mugs</h1>`)
	u.run(exitBadInput, "init", "--url", "http://ann:hunter2@localhost")
	u.run(exitSuccess, "init", "--url", site.URL+`/#a: "b"`)
	check := u.waiting("check", "test", "tests/fovea", "--model", "caller", "--json")
	u.run(exitSuccess, "answer", check.Request, `yes 0,0,300,50 "Blue mugs"`)

	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	must(t, yaml.Unmarshal([]byte(u.read(".github/workflows/fovea.yml")), &workflow))
	wantWords(t, u.run(exitSuccess, strings.Fields(workflow.Jobs["test"].Steps[3].Run)[1:]...).stdout.String(), "1 passed")
	wantWords(t, u.read("fovea-results/junit.xml"), "the start page opens")

	if tokens, err := codec.NewO200kBase().Count(u.read(".agents/skills/fovea/SKILL.md")); err != nil || tokens > 800 {
		t.Errorf("the skill has %d tokens (%v), which may be over 1,000 by another count", tokens, err)
	}
	u.write("tests/fovea/sample.yaml", "mine")
	must(t, os.Remove(u.path("work/.claude/skills/fovea/SKILL.md")))
	wantWords(t, u.run(exitSuccess, "init").stdout.String(), "kept  tests", "wrote .claude")
	if got := u.read("tests/fovea/sample.yaml"); got != "mine" {
		t.Errorf("the test file now holds %q", got)
	}
}

func TestTheServedDemoPassesItsSampleTestAndFillsItsSheetWithNoKey(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	wantWords(t, u.run(exitBadInput, "demo", "--serve", "--listen", "0.0.0.0:0").stderr.String(), "loopback")
	server := u.command("demo", "--serve", "--listen", "127.0.0.1:0")
	server.Stdout = nil
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	origin, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	origin = strings.TrimSpace(origin)
	wantWords(t, u.run(exitSuccess, "test", "fovea-demo/cabins.yaml", "--frozen").stdout.String(), "1 passed")
	fill := []string{"fill", "fovea-demo/guests.csv", "--url", origin + "/cabins/heron-lodge", "--task", "book for each guest"}
	wantWords(t, u.run(exitBadInput, fill...).stderr.String(), "With no key, add --model person")
	wantWords(t, u.run(exitSuccess, append(fill, "--out", "fovea-demo/bookings")...).stdout.String(), "5 saved")
	must(t, server.Process.Kill())
	_ = server.Wait() // It was killed.
	wantWords(t, server.stderr.String(), "The site received: Heron Lodge, 3 nights with firewood", "Guest Five",
		strings.Join(fill[:5], " ")+` "book for each guest" --out fovea-demo/bookings`)
}
