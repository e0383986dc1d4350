package replay

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/history/report"
	"github.com/fovea-agent/fovea/testdata/check"
)

func TestAReportShowsReplayedFieldsWithThePictureThatFollowsThem(t *testing.T) {
	s := newTestBed(t)
	s.pictures = true
	s.replay(s.written(`type "Ann Lee" into the field "Name"`, `type "Leeds" into the field "Town"`, `click "Save"`), variation{
		page:     `<label>Name <input id="n"></label><label>Town <input id="t"></label><button onclick="record(n.value + t.value)">Save</button>`,
		recorded: heard("Ann LeeLeeds"),
	})
	path, err := report.Write(s.session.Dir())
	check.Must(t, err)
	page, err := os.ReadFile(path)
	check.Must(t, err)
	_, steps, _ := strings.Cut(string(page), "<article")
	check.Words(t, steps, "Steps 1 to 3", "Ann Lee", "Leeds", "Save", "<figcaption>Before<", "<figcaption>After<")
	if pictures := regexp.MustCompile(`frames/\w+`).FindAllString(steps, -1); len(pictures) != 2 || pictures[0] == pictures[1] {
		t.Errorf("the steps show %q, want the empty form and the filled one", pictures)
	}
}
