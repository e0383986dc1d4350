package calibrate

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/overlay"
)

func TestCheckBlamesThePartThatFailed(t *testing.T) {
	const code = "4821"
	card, err := overlay.Card(cardSize, code)
	if err != nil {
		t.Fatal(err)
	}
	// sighted reads the one picture that it knows, and answers in the given form.
	sighted := func(form string) func(modeltest.Request) modeltest.Reply {
		return func(r modeltest.Request) modeltest.Reply {
			if len(r.Pictures()) == 1 && bytes.Equal(r.Pictures()[0], card.Bytes()) {
				return modeltest.Reply{Text: fmt.Sprintf(form, code)}
			}
			return modeltest.Reply{Text: fmt.Sprintf(form, r.Text())}
		}
	}
	textOnly := func(r modeltest.Request) modeltest.Reply {
		if len(r.Pictures()) > 0 {
			return modeltest.Reply{Status: http.StatusBadRequest, Body: `{"error":"this model takes no pictures"}`}
		}
		return modeltest.Reply{Text: `{"code":"1"}`}
	}
	for name, c := range map[string]struct {
		script func(modeltest.Request) modeltest.Reply
		// verdicts are on the endpoint, the key, structured output and vision.
		verdicts, cure string
	}{
		"all is well":      {sighted(`{"code":%q}`), "ok ok ok ok", ""},
		"wrong address":    {always(modeltest.Reply{Status: http.StatusNotFound}), "failed skipped skipped skipped", "--base-url"},
		"bad key":          {always(modeltest.Reply{Status: http.StatusUnauthorized}), "ok failed skipped skipped", "OPENAI_API_KEY"},
		"schema ignored":   {sighted("It is %s."), "ok ok failed ok", "JSON schemas"},
		"pictures dropped": {always(modeltest.Reply{Text: `{"code":""}`}), "ok ok ok failed", "takes pictures"},
		"pictures refused": {textOnly, "ok ok ok failed", "vision part"},
	} {
		t.Run(name, func(t *testing.T) {
			findings, _ := check(t.Context(), clientOf(t, c.script), code)
			var verdicts []string
			var cures string
			for _, f := range findings {
				verdicts, cures = append(verdicts, string(f.Verdict)), cures+f.Cure
			}
			if strings.Join(verdicts, " ") != c.verdicts || !strings.Contains(cures, c.cure) {
				t.Errorf("got %+v", findings)
			}
		})
	}
}
