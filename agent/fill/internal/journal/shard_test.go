package journal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
	"github.com/fovea-agent/fovea/agent/shard"
)

// fillShards runs three shards, each in a folder of its own, and returns those and what each sent.
func fillShards(t *testing.T, text, key string) (dirs, sent []string) {
	for index := 1; index <= 3; index++ {
		dir := t.TempDir()
		rows, _ := send(t, open(t, dir, text, Options{Key: key, Shard: shard.Shard{Index: index, Count: 3}}))
		dirs, sent = append(dirs, dir), append(sent, rows)
	}
	return dirs, sent
}

// Machines with different versions of fovea must agree, so the split is fixed.
func TestARowsShardDependsOnlyOnItsContent(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"N,X / a, / b, / c, / d, / e, / f, / a,": "e, / f, | a, | b, / c, / d,",
		"N / f / e / d / c / b / a":              "f / e | a | d / c / b",
	} {
		if _, sent := fillShards(t, text, ""); strings.Join(sent, " | ") != want {
			t.Errorf("%q is split as %q", text, strings.Join(sent, " | "))
		}
	}
}

func TestMergedShardsHoldEachRowOnceAndResume(t *testing.T) {
	t.Parallel()
	text := numbered(9) + " / Bob,bad,Rome / Cy,lost,Bern / n0,e0,c0"
	dirs, _ := fillShards(t, text, "")
	slices.Reverse(dirs)
	out := t.TempDir()
	tally, err := Merge(dirs, out)
	must(t, err)
	_, err = Merge(dirs, out)
	wantInputError(t, err, "holds a fill already")
	for _, dir := range dirs {
		must(t, os.RemoveAll(dir))
	}
	wantColumn(t, tally.Results, "Name", "n0 / n1 / n2 / n3 / n4 / n5 / n6 / n7 / n8 / Bob / Cy / n0")
	wantColumn(t, tally.Results, sheet.StatusColumn, strings.Repeat("saved / ", 9)+"rejected / unknown / pending")
	wantWords(t, read(t, out, strings.Split(column(t, tally.Results, "fovea_picture"), " / ")[4]), "n4,e4,c4")
	wantWords(t, read(t, tally.Report), "<dt>Model calls</dt><dd>9</dd>")
	wantSent(t, out, strings.NewReplacer("bad", "bob@x", "e5", "edited").Replace(text), Options{}, "")
	wantSent(t, out, strings.Replace(text, "bad", "bob@x", 1), Options{}, "Bob,bob@x,Rome")
}

func TestMergeNamesAShardThatIsMissingDoubledOrForeign(t *testing.T) {
	t.Parallel()
	dirs, _ := fillShards(t, people, "")
	others, _ := fillShards(t, mixed, "")
	for want, given := range map[string][]string{
		"missing is shard 2/3":     {dirs[0], dirs[2]},
		"shard 1/3 is there twice": {dirs[0], dirs[1], dirs[2], others[0]},
		"named twice":              {dirs[0], dirs[1], dirs[2], dirs[0]},
		"differ in their sheets":   {dirs[0], dirs[1], others[2]},
		"has no journal":           {dirs[0], t.TempDir()},
	} {
		_, err := Merge(given, t.TempDir())
		wantInputError(t, err, want)
	}
}

func TestAChosenFolderRefusesWhatMovesRowsBetweenShards(t *testing.T) {
	t.Parallel()
	dirs, _ := fillShards(t, people, "")
	dir, first := dirs[0], Options{Shard: shard.Shard{Index: 1, Count: 3}}
	wantRefusal(t, dir, people, Options{Shard: shard.Shard{Index: 1, Count: 2}}, "was filled with --shard 1/3")
	wantRefusal(t, dir, people, Options{}, "merge the shards")
	wantRefusal(t, dir, people, Options{Shard: first.Shard, Key: "Email"}, "another --key")
	wantRefusal(t, dir, strings.Replace(people, "Rome", "Roma", 1), first, "rows or columns have changed")
	wantRefusal(t, dir, "Name,Email / Ann,ann@x / Bob,bob@x / Cy,cy@x", first, "rows or columns have changed")
	send(t, open(t, dir, people+" / Di,di@x,Lima", first))

	dirs, _ = fillShards(t, people, "Email")
	for i, dir := range dirs {
		wantSent(t, dir, strings.Replace(people, "Rome", "Roma", 1), Options{Key: "Email", Shard: shard.Shard{Index: i + 1, Count: 3}}, "")
	}
}

func TestDefaultFoldersRunSideBySideOnlyOnOneSplitOfOneSheet(t *testing.T) {
	t.Parallel()
	state := t.TempDir()
	dirOf := func(o Options) string { o.StateDir = state; return DefaultDir(table(people), o) }
	first, second := Options{Shard: shard.Shard{Index: 1, Count: 2}}, Options{Shard: shard.Shard{Index: 2, Count: 2}}
	running := open(t, dirOf(first), people, first)
	wantRefusal(t, dirOf(Options{}), people, Options{}, "is still running")
	wantRefusal(t, dirOf(second), strings.Replace(people, "Rome", "Roma", 1), second, "is still running")
	send(t, open(t, dirOf(second), people, second))
	send(t, running)

	tally := wantSent(t, dirOf(Options{}), people, Options{}, "")
	wantColumn(t, tally.Results, sheet.StatusColumn, "saved / saved / saved")
	wantWords(t, read(t, dirOf(Options{}), strings.Split(column(t, tally.Results, "fovea_picture"), " / ")[0]), "Ann")
}

func TestTheDefaultFolderFollowsTheNameTheTabAndTheURL(t *testing.T) {
	dirOf := func(path, tab, url string) string {
		return DefaultDir(&sheet.Sheet{Path: path, Name: tab, Workbook: true}, Options{URL: url})
	}
	dir := dirOf("people.xlsx", "May", "https://a.example")
	if moved := dirOf(filepath.Join("elsewhere", "people.xlsx"), "May", "https://a.example/#top"); moved != dir {
		t.Errorf("a moved sheet has %s, and not %s", moved, dir)
	}
	others := []string{dirOf("staff.xlsx", "May", "https://a.example"), dirOf("people.xlsx", "June", "https://a.example"), dirOf("people.xlsx", "May", "https://b.example")}
	if slices.Contains(others, dir) {
		t.Errorf("%s is among %q", dir, others)
	}
}
