package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/history"
)

// shardFolders leaves the folders of three shards of five tests, of which the fourth failed, and
// then moves them, as a CI system does.
func shardFolders(t *testing.T, name string) []string {
	file := &File{Path: "shop.yaml"}
	for i := range 5 {
		file.Tests = append(file.Tests, Test{Name: fmt.Sprint(name, i+1)})
	}
	var dirs []string
	for index := 1; index <= 3; index++ {
		dir, err := history.ClaimDir(filepath.Join(t.TempDir(), "out"), history.TestsDir)
		must(t, err)
		shard, result := Shard{Index: index, Count: 3}, Result{Status: history.Success, RunDir: dir}
		for i, test := range file.Tests {
			if !shard.Holds(i) {
				continue
			}
			one := TestResult{Name: test.Name, Status: Passed, ModelCalls: 1, RunDir: filepath.Join(dir, history.TestsDir, fmt.Sprint(len(result.Tests)))}
			must(t, os.Mkdir(one.RunDir, 0o700))
			if i == 3 {
				one.Status, result.Status, one.Pictures = Failed, history.Failed, []Picture{{"actual", filepath.Join(one.RunDir, "actual.jpg")}}
				must(t, os.WriteFile(one.Pictures[0].Path, []byte("the screen"), 0o600))
			}
			result.Tests = append(result.Tests, one)
		}
		must(t, result.publish([]*File{file}, Options{Shard: shard}))
		must(t, os.Rename(dir, dir+"-moved"))
		dirs = append(dirs, dir+"-moved")
	}
	return dirs
}

func TestMergedShardsHoldEachTestOnceInItsOrder(t *testing.T) {
	dirs := shardFolders(t, "test ")
	slices.Reverse(dirs)
	merged, err := Merge(dirs, t.TempDir())
	must(t, err)
	for _, dir := range dirs {
		must(t, os.RemoveAll(dir))
	}
	result, err := Rebuild(merged.RunDir)
	must(t, err)
	var names []string
	for _, test := range result.Tests {
		names = append(names, test.Name)
	}
	if !slices.Equal(names, []string{"test 1", "test 2", "test 3", "test 4", "test 5"}) {
		t.Fatalf("the tests are %q", names)
	}
	if result.Status != history.Failed || result.Reason != "1 failed, 4 passed" || result.ModelCalls != 5 {
		t.Errorf("the result is %+v", result)
	}
	picture, err := os.ReadFile(result.Tests[3].Pictures[0].Path)
	must(t, err)
	wantWords(t, string(picture), "the screen")
}

func TestMergeNamesAShardThatIsMissingDoubledOrForeign(t *testing.T) {
	dirs, others := shardFolders(t, "test "), shardFolders(t, "other ")
	for want, given := range map[string][]string{
		"missing is shard 2/3":     {dirs[0], dirs[2]},
		"shard 1/3 is there twice": {dirs[0], dirs[1], dirs[2], dirs[0]},
		"are of different tests":   {dirs[0], dirs[1], others[2]},
		"holds no results":         {dirs[0], dirs[1], t.TempDir()},
	} {
		_, err := Merge(given, t.TempDir())
		wantError(t, err, want)
	}
}
