package fill_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/fovea-agent/fovea/agent/fill/filltest"
)

func TestARowWhoseConnectionIsClosedUnansweredArrivesOnce(t *testing.T) {
	d := newFixture(t, filltest.Options{OnSave: func(w http.ResponseWriter, form url.Values) bool {
		if form.Get("Name") != "Customer 2" {
			return false
		}
		connection, _, err := http.NewResponseController(w).Hijack()
		return err == nil && connection.Close() == nil
	}}, filltest.Plain())
	rows := filltest.Rows(3)
	d.load(rows)
	d.fill("saved unknown saved")
	d.wantSaved(rows...)
}
