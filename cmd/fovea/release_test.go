package main

import (
	"encoding/csv"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestAReleasedRunIsReportedAndExported(t *testing.T) {
	t.Parallel()
	u := upgrader(t)
	must(t, os.Remove(u.path("work/run/report.html")))
	u.run(exitSuccess, "report", "run")
	u.wantStored("work/run/report.html", "Join as Ann Lee on the Gold plan", "Ann Lee has joined.",
		"frames/7fe148f8595b72a2.jpg", "frames/aa8fe0e8a06f801d.jpg", "downloads/card.txt",
		// These stand in the notices alone.
		"confirm dialog", "Join the club?", "19 bytes")

	wantWords(t, u.run(exitSuccess, "export", "run").stdout.String(),
		"/join.html", "Ann Lee", "await choose(", "Gold", "Invitation code", "INVITATION", "accept(", "Download the card", "/saved")
}

func TestAReleasedRunIsReplayed(t *testing.T) {
	t.Parallel()
	u, site := upgrader(t), serveClub(t, clubAsRecorded)
	u.env = append(u.env, "INVITATION=another-code")
	got := u.run(exitSuccess, "replay", "run", "--url", site.url+"/join.html", "--secret", "INVITATION", "--json").withoutModel()
	site.wantPosts(t, "name=Ann+Lee&plan=Gold&code=another-code")
	if got.Answer != "Ann Lee has joined." || len(got.Downloads) != 1 {
		t.Fatalf("the replay gave %+v", got)
	}
	card, err := os.ReadFile(got.Downloads[0])
	must(t, err)
	wantWords(t, string(card), "Member of the club")
}

// runReleasedTests runs the stored test file frozen. Each of its four tests must end with the status.
func runReleasedTests(t *testing.T, u *user, site *club, code int, status string) printed {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("a check's pictures belong to the platform that made them")
	}
	got := u.run(code, "test", "tests/club.yaml", "--url", site.url, "--frozen", "--json").withoutModel()
	if len(got.Tests) != 4 {
		t.Fatalf("want four tests, got %+v", got.Tests)
	}
	for _, test := range got.Tests {
		if test.Status != status {
			t.Errorf("want status %s, got %+v", status, test)
		}
	}
	return got
}

func TestReleasedTestsPassFrozen(t *testing.T) {
	t.Parallel()
	site := serveClub(t, clubAsRecorded)
	u := upgrader(t)
	runReleasedTests(t, u, site, exitSuccess, "passed")
	// A frozen run reads the sentences of format 1 as events, and leaves them as they are.
	indexes, _ := filepath.Glob(u.path("work/tests/club.fovea/*/check-*.json"))
	for _, index := range indexes {
		u.wantStored(strings.TrimPrefix(index, u.home), `"format": 1`)
	}
	if len(indexes) < 4 {
		t.Errorf("the stored checks are %q", indexes)
	}
	site.wantPosts(t, "name=Taken&plan=Basic")
}

func TestReleasedRecordingsBecomeScripts(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("a check's pictures belong to the platform that made them")
	}
	u, site := upgrader(t), serveClub(t, clubAsRecorded)
	u.run(exitSuccess, "test", "tests/club.yaml", "--url", site.url, "--json").withoutModel()
	if old, _ := filepath.Glob(u.path("work/tests/club.fovea/*/do-*.json")); len(old) > 0 {
		t.Errorf("%q are left", old)
	}
	u.wantStored("work/tests/club.fovea/test-confirm-0e256bfd3acd/do-close-the-desk-and-confir-38857371d50b.txt", "expect a dialog", `accept the confirm "Close the desk?"`)
	runReleasedTests(t, u, site, exitSuccess, "passed")
}

// The screens are as recorded, so only the stored notices, and the recorded words of the confirm, can tell.
func TestReleasedTestsFailWhenOnlyANoticeDiffers(t *testing.T) {
	t.Parallel()
	site := serveClub(t, clubHabits{
		reminder: "The reminder was lost.", question: "Delete the desk?", cardName: "bill.txt", refusal: http.StatusForbidden,
	})
	got := runReleasedTests(t, upgrader(t).impatient(), site, exitTaskFailed, "failed")
	for i, cause := range []string{"The reminder was lost.", "dialog", "bill.txt", "403"} {
		wantWords(t, got.Tests[i].Reason, cause)
	}
}

func TestReleasedResultsOfTestsAreReportedAndMerged(t *testing.T) {
	t.Parallel()
	u := upgrader(t)
	links := []string{"tests/001-alert/report.html", "tests/002-confirm/report.html", "tests/003-download/report.html", "tests/004-refusal/report.html"}
	for _, dir := range []string{"results/recorded", "results/recorded/tests/004-refusal"} {
		must(t, os.Remove(u.path("work/"+dir+"/report.html")))
		u.run(exitSuccess, "report", dir)
	}
	u.wantStored("work/results/recorded/report.html", append(links, "4 recorded", "the step had no recording")...)
	u.wantStored("work/results/recorded/tests/004-refusal/report.html", "the site refuses the name", "The name is taken.", "answered 422")

	u.run(exitSuccess, "report", "results/shard-2", "results/shard-1", "--out", "all")
	u.wantStored("work/all/report.html", append(links, "4 passed")...)
	u.wantStored("work/all/junit.xml", `tests="4"`, `failures="0"`, `name="alert"`, `name="refusal"`)
	u.wantStored("work/all/tests/003-download/downloads/card.txt", "Member of the club")
}

// releasedFill is the default folder of the stored fill. A release that looked elsewhere would send every row again.
const releasedFill = "state/fovea/fills/members-26b1867a/text/all"

func TestAReleasedFillIsReportedFromItsJournal(t *testing.T) {
	t.Parallel()
	u := upgrader(t)
	must(t, os.Remove(u.path(releasedFill+"/results.csv")))
	must(t, os.Remove(u.path(releasedFill+"/report.html")))
	u.run(exitSuccess, "report", u.path(releasedFill))
	wantRowStatuses(t, u.path(releasedFill+"/results.csv"), "saved", "rejected", "saved", "pending", "pending")
	u.wantStored(releasedFill+"/report.html", "Zoë Roy", "That name is taken.", "pictures/a7/1b107ea6a9d6365b99971f.jpg")
}

func TestAReleasedFillResumes(t *testing.T) {
	t.Parallel()
	u, site := upgrader(t), serveClub(t, clubAsRecorded)
	// A fill is known by its address. With the site as the proxy, that needs no fixed port.
	// The exit code is that of the row which stays rejected.
	u.run(exitTaskFailed, "fill", "members.csv", "--url", "http://club.test/new.html", "--proxy", site.url,
		"--task", "Add each member.", "--viewport", "320x240", "--yes", "--json").withoutModel()
	site.wantPosts(t, "name=Cy+Diaz&plan=Gold", "name=Zo%C3%AB+Roy&plan=Basic")
	wantRowStatuses(t, u.path(releasedFill+"/results.csv"), "saved", "rejected", "saved", "saved", "saved")
	u.wantStored(releasedFill+"/results.csv", "That name is taken.")
	u.wantStored(releasedFill+"/learned.json", `"format":2`, `type \"{{Name}}\" into the field \"Name\"`)
}

func wantRowStatuses(t *testing.T, results string, want ...string) {
	t.Helper()
	file, err := os.Open(results)
	must(t, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	must(t, err)
	column := slices.Index(rows[0], "fovea_status")
	if column < 0 {
		t.Fatalf("no status among %q", rows[0])
	}
	var got []string
	for _, row := range rows[1:] {
		got = append(got, row[column])
	}
	if !slices.Equal(got, want) {
		t.Errorf("the rows are %q, want %q", got, want)
	}
}
