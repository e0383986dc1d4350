package suite

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/internal/engine"
	"github.com/fovea-agent/fovea/history"
)

func testsNamed(names ...string) string {
	text := "url: localhost:3000\ntests:\n"
	for _, name := range names {
		text += fmt.Sprintf("- {name: %q, steps: [do: add, check: added, do: add]}\n", name)
	}
	return text
}

func planned(t *testing.T, options Options, paths ...string) (names []string) {
	t.Helper()
	_, jobs, err := plan(paths, options)
	must(t, err)
	for _, j := range jobs {
		names = append(names, j.test.Name)
	}
	return names
}

func TestAFolderIsSearchedForTestFilesAlone(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"a.yaml": testsNamed("a"), "deep/b.YML": testsNamed("b"), "compose.yaml": "services:\n  tests:\n    image: x\n",
		"fovea.yaml": testsNamed("x"), ".git/x.yaml": testsNamed("x"), "node_modules/x.yaml": testsNamed("x"), "a.fovea/x.yaml": testsNamed("x"),
		"lock.yaml": strings.Repeat("a: b\n", 100_000), "none/readme.md": "",
	})
	if got := planned(t, Options{}, filepath.Join(dir, "deep"), dir); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("found %q", got)
	}
	_, _, err := plan([]string{filepath.Join(dir, "none")}, Options{})
	wantError(t, err, "holds no test file")
	_, _, err = plan([]string{dir}, Options{Name: "zebra"})
	wantError(t, err, `no test has "zebra"`)
	_, _, err = plan([]string{folderOf(t, map[string]string{"a.yaml": "test:\n- steps:\n  - do: add\n"})}, Options{})
	wantError(t, err, "did you mean tests?")
	_, _, err = plan([]string{folderOf(t, map[string]string{"a.yaml": testsNamed("a"), "a.yml": testsNamed("b")})}, Options{})
	wantError(t, err, "in one folder")
}

func TestShardsHoldEachTestOnceInWhateverOrderFilesAreNamed(t *testing.T) {
	dir := folderOf(t, map[string]string{"a.yaml": testsNamed("1", "2", "3"), "b.yaml": testsNamed("4", "5")})
	paths := []string{filepath.Join(dir, "a.yaml"), filepath.Join(dir, "b.yaml")}
	for count := 1; count <= 6; count++ {
		var all []string
		for index := 1; index <= count; index++ {
			slices.Reverse(paths)
			all = append(all, planned(t, Options{Shard: Shard{Index: index, Count: count}}, paths...)...)
		}
		if slices.Sort(all); strings.Join(all, "") != "12345" {
			t.Errorf("%d shards hold %q", count, all)
		}
	}
}

func TestAnotherURLMovesOnlyWhatIsOnTheFilesOrigin(t *testing.T) {
	for _, c := range []struct{ file, test, flag, want string }{
		{"localhost:3000/app/", "cart", "", "http://localhost:3000/app/cart"},
		{"localhost:3000/app/", "", "https://staging.test", "https://staging.test/app/"},
		{"localhost:3000/app/", "cart", "https://staging.test/pr-7/", "https://staging.test/pr-7/cart"},
		{"localhost:3000", "http://localhost:3000/cart?a=1", "127.0.0.1:81", "http://127.0.0.1:81/cart?a=1"},
		{"localhost:3000", "https://other.test/", "127.0.0.1:81", "https://other.test/"},
		{"", "{{url}}/cart", "127.0.0.1:81", "http://127.0.0.1:81/cart"},
		{"", "https://other.test/", "", "https://other.test/"},
	} {
		j := job{file: &File{Scene: Scene{URL: c.file}}, test: Test{Scene: Scene{URL: c.test}}}
		if must(t, j.locate(c.flag)); j.config.URL != c.want {
			t.Errorf("%+v starts at %s", c, j.config.URL)
		}
	}
	wantError(t, (&job{file: &File{}}).locate(""), "no start page")
}

func TestRecordingsHaveSafeNamesThatNeverCollide(t *testing.T) {
	names := []string{"Cart", "cart", "cart?", "CON", "../..", "日本語", "中文", "setup", strings.Repeat("x", 300), strings.Repeat("x", 301)}
	dir := folderOf(t, map[string]string{"shop.yaml": testsNamed(names...)})
	_, jobs, err := plan([]string{dir}, Options{})
	must(t, err)
	safe, seen := regexp.MustCompile(`^shop\.fovea/[a-z0-9-]{13,41}/[a-z0-9-]{13,41}$`), map[string]bool{}
	for _, j := range jobs {
		for _, step := range j.steps {
			name := filepath.ToSlash(strings.TrimPrefix(step.stem, dir))[1:]
			if !safe.MatchString(name) || seen[name] {
				t.Errorf("%s is unsafe or taken", name)
			}
			seen[name] = true
		}
	}
}

func TestEditingOneStepMovesNoOtherRecording(t *testing.T) {
	file := File{Path: "shop.yaml"}
	before := Test{Name: "a", Steps: []Step{{Kind: Do, Text: "add"}, {Kind: Do, Text: "pay"}}}
	after := Test{Name: "a", Steps: []Step{{Kind: Do, Text: "search"}, {Kind: Do, Text: "add two"}, {Kind: Do, Text: "pay"}}}
	if file.RecordingPath(before, 1) != file.RecordingPath(after, 2) || file.RecordingPath(before, 0) == file.RecordingPath(after, 1) {
		t.Error("a recording does not go with its step's text")
	}
}

func TestOnlyAValueThatAReplayCannotFollowHasItsOwnRecording(t *testing.T) {
	pathFor := func(value string) string {
		file := File{Path: "shop.yaml", Scene: Scene{Vars: map[string]string{"n": value}}}
		return file.RecordingPath(Test{Name: "a", Steps: []Step{{Kind: Do, Text: "order {{n}}"}}}, 0)
	}
	if pathFor("mugs") != pathFor("plates") || pathFor("2") == pathFor("3") {
		t.Errorf("the recordings are %s, %s, %s and %s", pathFor("mugs"), pathFor("plates"), pathFor("2"), pathFor("3"))
	}
}

func TestAStepFollowsItsOwnVariablesAndWhatIsNewInEachRun(t *testing.T) {
	j := job{
		file: &File{Scene: Scene{URL: "localhost", Vars: map[string]string{"own": "mug", "other": "plate", "mail": "ann{{unique}}@x.test"}}},
		test: Test{Name: "a", Steps: []Step{{Kind: Do, Text: "add {{own}}s"}, {Kind: Do, Text: "name {{other}} set{{unique}}"}}},
	}
	j.scenario = j.file.scenario(j.test)
	must(t, j.locate(""))
	got := strings.ReplaceAll(strings.Join(slices.Sorted(maps.Values(j.followedVariables(j.steps[0]))), " "), j.vars[UniqueName], "#")
	if want := "ann# ann#@x.test http://localhost mug mugs set# #"; got != want {
		t.Errorf("it follows %s, want %s", got, want)
	}
}

func TestADamagedOrNewerRecordingIsRefusedBeforeChromeStarts(t *testing.T) {
	for text, want := range map[string]string{
		`<<<<<<< HEAD`: "damaged", `{"format":99}`: "newer", `{"format":1,"screens":[{"picture":"../x"}]}`: "damaged", `{"format":1,"screens":[{}]}`: "damaged",
	} {
		for step := range 2 {
			dir := folderOf(t, map[string]string{"shop.yaml": testsNamed("a")})
			_, jobs, err := plan([]string{dir}, Options{})
			must(t, err)
			path := []string{jobs[0].steps[0].recordingPath(), jobs[0].storeOf(jobs[0].steps[1]).indexPath()}[step]
			path = strings.Replace(path, ".txt", ".json", 1)
			must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			must(t, os.WriteFile(path, []byte(text), 0o600))
			result, err := Run(t.Context(), []string{dir}, Options{})
			if wantError(t, err, "line 3", path, want); !errors.Is(err, engine.ErrInput) || result.RunDir != "" {
				t.Errorf("%v is not taken for bad input", err)
			}
		}
	}
}

func TestAnEarlierReportIsNotOverwritten(t *testing.T) {
	out := t.TempDir()
	first, err := history.ClaimDir(out, history.TestsDir)
	must(t, err)
	second, err := history.ClaimDir(out, history.TestsDir)
	if must(t, err); first != out || filepath.Dir(second) != out {
		t.Errorf("two runs in %s got %s and %s", out, first, second)
	}
}
