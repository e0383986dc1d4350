package fill_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
	"github.com/fovea-agent/fovea/testdata/check"
)

// The rows hold a choice inside another's name, empty cells, a "no", a masked number, and dates
// whose day could be a month.
func TestOneRowIsLearnedAndTheOthersArriveExact(t *testing.T) {
	d := newFixture(t, filltest.Options{}, filltest.Plain())
	rows := filltest.Rows(5)
	rows[4]["Notes"] = "{{PASSWORD}} and {{Name}}"
	d.givePassword()
	d.load(rows)
	result, results := d.fill("saved saved saved saved saved")
	d.wantSaved(rows...)
	wantCalls(t, result, 3)
	if result.Status != history.Success || results[3]["fovea_collected"] != "C-4" {
		t.Errorf("the run ended as %s, and row 4 collected %q", result.Status, results[3]["fovea_collected"])
	}
	if _, err := os.Stat(filepath.Join(result.RunDir, results[3]["fovea_picture"])); err != nil {
		t.Error(err)
	}
	if asked := strings.Join(d.asked, "\n"); !strings.Contains(asked, "Customer 1") || strings.Contains(asked, "Customer 2") {
		t.Errorf("the model is to see its own row and no other:\n%s", asked)
	}

	// What was learned serves a later run, of a sheet that was sorted and extended.
	rows = append(rows, filltest.Rows(6)[5])
	slices.Reverse(rows)
	d.load(rows)
	result, _ = d.fill("saved saved saved saved saved saved")
	d.wantSaved(rows...)
	wantCalls(t, result, 0)
}

func TestARowThatTheFormCannotHoldIsNotSent(t *testing.T) {
	d := newFixture(t, filltest.Options{
		Extra: `<script>addEventListener("input", ({target: {name, form}}) => { if (name == "Notes" && form.City.value == "Bern") form.City.value = "Basel" })</script>`,
	}, filltest.Plain())
	rows := filltest.Rows(6)
	rows[0]["Code"], rows[2]["Code"], rows[3]["City"], rows[4]["Company"] = "123456789", "987654321", "Bern", "Glob"
	d.load(rows)
	_, results := d.fill("failed saved failed failed failed saved")
	d.wantSaved(rows[1], rows[5])
	d.wantPosts(2)
	check.Words(t, results[2]["fovea_reason"], "Code")
	check.Words(t, results[3]["fovea_reason"], "Basel")
}

func TestAFileThatTheSiteDropsIsMissedBeforeTheNextSubmit(t *testing.T) {
	photo := action.Upload{Point: filltest.Field(11), File: "{{Photo}}"}
	agree := action.Set{Point: filltest.Field(12), Checked: true}
	d := newFixture(t, filltest.Options{
		Extra: `<label style="--row: 11">Photo <input type="file" name="Photo"></label>
			<label style="--row: 12">Terms <input type="checkbox" name="Terms" style="width: 28px"></label>`,
		Reject: func(form values) string { return map[bool]string{false: "Accept the terms."}[form.Has("Terms")] },
	}, filltest.Script(filltest.Bind(), turn{photo, filltest.Save}, turn{agree, filltest.Save}, turn{photo, filltest.Save}, turn{filltest.Confirmed}))
	rows, folder := filltest.Rows(3), t.TempDir()
	for i, row := range rows {
		if row["Photo"] = row["Code"] + ".txt"; i < 2 {
			if err := os.WriteFile(filepath.Join(folder, row["Photo"]), []byte("a photo"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	d.job.Config.Browser.Files = []string{folder}
	d.load(rows, "Photo")
	result, results := d.fill("saved saved failed")
	d.wantSaved(rows[:2]...)
	for i, saved := range d.site.Saved() {
		if saved.Get("Photo") != rows[i]["Photo"] {
			t.Errorf("row %d was saved with the photo %q", i+1, saved.Get("Photo"))
		}
	}
	// The submit that was turned down is not replayed.
	d.wantPosts(3)
	wantCalls(t, result, 5)
	check.Words(t, results[2]["fovea_reason"], rows[2]["Photo"])
}
