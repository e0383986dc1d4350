package journal

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/sheet"
)

func TestAFileThatIsReadWithOtherAnswersSendsNothing(t *testing.T) {
	file, dir := filepath.Join(t.TempDir(), "people.csv"), t.TempDir()
	must(t, os.WriteFile(file, []byte("Name,Joined\nZo\xeb,03/04/2026\nBob,05/06/2026\n"), 0o600))
	openAs := func(encoding string, dates sheet.DateOrder) (*Journal, error) {
		s, err := sheet.Read(file, sheet.Options{Encoding: encoding, Dates: dates})
		must(t, err)
		return Open(dir, s, Options{})
	}
	l, err := openAs("windows-1252", sheet.DayFirst)
	must(t, err)
	send(t, l)
	for _, dates := range []sheet.DateOrder{sheet.MonthFirst, sheet.NoDates} {
		_, err = openAs("windows-1252", dates)
		wantInputError(t, err, `dates in column "Joined"`, "line 2", "--dates as before")
	}
	_, err = openAs("windows-1251", sheet.DayFirst)
	wantInputError(t, err, "another encoding")
	l, err = openAs("cp1252", sheet.DayFirst)
	must(t, err)
	if sent, _ := send(t, l); sent != "" {
		t.Errorf("%s was sent again", sent)
	}
}
