package calibrate

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"strings"
	"testing"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/overlay"
)

func TestCheckBlamesThePartThatFailed(t *testing.T) {
	const code = "4821"
	turn := Turn{Instructions: "Decide.", View: overlay.Optics{Style: overlay.DefaultStyle}.View(image.Pt(640, 400))}
	question, err := turn.question(code)
	if err != nil {
		t.Fatal(err)
	}
	decision := modeltest.Decide(action.Done{Success: true, Answer: "%s"}).Text
	// sighted reads the one picture that it knows, and answers in the given form.
	sighted := func(form string) func(modeltest.Request) modeltest.Reply {
		return func(r modeltest.Request) modeltest.Reply {
			if len(r.Pictures()) == 2 && bytes.Equal(r.Pictures()[1], question.Tail[1].Picture.JPEG) {
				return modeltest.Reply{Text: fmt.Sprintf(form, code)}
			}
			return modeltest.Reply{Text: fmt.Sprintf(form, "none")}
		}
	}
	// limited refuses the requests for which isTooMuch holds.
	limited := func(complaint string, isTooMuch func(modeltest.Request) bool) func(modeltest.Request) modeltest.Reply {
		return func(r modeltest.Request) modeltest.Reply {
			if isTooMuch(r) {
				return modeltest.Reply{Status: http.StatusBadRequest, Body: fmt.Sprintf(`{"error":%q}`, complaint)}
			}
			return sighted(decision)(r)
		}
	}
	onePicture := limited("At most 1 image(s) may be provided in one prompt.", func(r modeltest.Request) bool { return len(r.Pictures()) > 1 })
	smallContext := limited("the request exceeds the available context size", func(r modeltest.Request) bool { return len(r.Instructions()) > 2000 })
	for name, c := range map[string]struct {
		script func(modeltest.Request) modeltest.Reply
		// verdicts are on the endpoint, the key, structured output and vision.
		verdicts, cure string
	}{
		"all is well":      {sighted(decision), "ok ok ok ok", ""},
		"wrong address":    {always(modeltest.Reply{Status: http.StatusNotFound}), "failed skipped skipped skipped", "--base-url"},
		"bad key":          {always(modeltest.Reply{Status: http.StatusUnauthorized}), "ok failed skipped skipped", "OPENAI_API_KEY"},
		"schema ignored":   {sighted("It is %s."), "ok ok failed ok", "JSON schemas"},
		"pictures dropped": {always(modeltest.Reply{Text: decision}), "ok ok ok failed", "takes pictures"},
		"pictures refused": {onePicture, "ok ok ok failed", "vision part"},
		"small context":    {smallContext, "failed skipped skipped skipped", "longer context"},
	} {
		t.Run(name, func(t *testing.T) {
			findings, _ := check(t.Context(), clientOf(t, c.script), turn, code)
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
