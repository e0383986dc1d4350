package suite

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/fovea-agent/fovea/browser/event"
)

// storedInFormat1 returns a store as the first release wrote it for a check that followed some notices.
func storedInFormat1(t *testing.T, sentences ...string) baselineStore {
	store := newStore(t)
	must(t, store.replace("s", &baseline{Statement: "s", view: viewOf(t)}))
	index, err := json.Marshal(map[string]any{"format": 1, "screens": []any{map[string]any{
		"statement": "s", "observed": "It holds.", "picture": viewOf(t).Picture, "events": sentences, "tabs": viewOf(t).Tabs,
	}}})
	must(t, err)
	must(t, os.WriteFile(store.indexPath(), index, 0o600))
	return store
}

func after(t *testing.T, happened ...event.Event) view {
	v := viewOf(t)
	for _, e := range happened {
		v.Events = v.Events.with(e)
	}
	return v
}

func TestASentenceOfFormat1StandsForItsEvent(t *testing.T) {
	t.Parallel()
	const behind = " No picture can be taken behind it, so this one is old; answer it with `dialog`."
	const lost = ": this submit did not go through, whatever the page shows."
	for sentence, e := range map[string]event.Event{
		`A browser alert dialog is open: "Say \"hi\" to {{unique}}.".` + behind:                {Kind: event.Alert, Subject: `Say "hi" to {{unique}}.`},
		`A browser confirm dialog is open: "C:\\tmp?".` + behind:                               {Kind: event.Confirm, Subject: `C:\tmp?`},
		`A prompt dialog is open: "Name" (default text "Ann").` + behind:                       {Kind: event.Prompt, Subject: "Name", Value: "Ann"},
		`A beforeunload dialog asks whether to leave this page and lose its changes.` + behind: {Kind: event.BeforeUnload},
		"A login is needed: {{url}} asks for HTTP authentication (\"Staff\"). Answer with `dialog` and the text \"user:password\", or dismiss it.": {
			Kind: event.Login, Subject: "{{url}}", Value: "Staff",
		},
		`The download of "a\u00a0b.zip" has started, and goes on in the background.`:                      {Kind: event.DownloadStarted, Subject: "a b.zip"},
		`The download of "a.zip" is complete: saved as "a (2).zip" (4.13 kB).`:                            {Kind: event.DownloadComplete, Subject: "a.zip", Value: "a (2).zip", Number: 4135},
		`The download of "a" is complete: saved as "a" (1e+03 kB).`:                                       {Kind: event.DownloadComplete, Subject: "a", Value: "a", Number: 999_700},
		`The download of "a" is complete: saved as "a" (19 bytes).`:                                       {Kind: event.DownloadComplete, Subject: "a", Value: "a", Number: 19},
		`The download of "a" failed: the connection broke, the site refused, or the disk is full.`:        {Kind: event.DownloadFailed, Subject: "a", Detail: "reworded"},
		`The download of "a" was cancelled: a run may download 100 files.`:                                {Kind: event.DownloadCancelled, Subject: "a"},
		`POST /members answered 422` + lost:                                                               {Kind: event.SubmitFailed, Subject: "POST /members", Status: 422},
		`PUT /a b failed (net::ERR_CONNECTION_RESET)` + lost:                                              {Kind: event.SubmitFailed, Subject: "PUT /a b"},
		`POST / got no answer` + lost:                                                                     {Kind: event.SubmitFailed, Subject: "POST /"},
		`POST / was not sent` + lost:                                                                      {Kind: event.SubmitFailed, Subject: "POST /"},
		`POST / was given up before its answer came` + lost:                                               {Kind: event.SubmitFailed, Subject: "POST /"},
		`The page did not load: net::ERR_CONNECTION_REFUSED.`:                                             {Kind: event.LoadFailed},
		`"mailto:a@b" was not opened: only http and https pages can be, and no other program is started.`: {Kind: event.NotOpened, Subject: "mailto:a@b"},
	} {
		var read events
		stored, err := json.Marshal([]string{sentence})
		must(t, errors.Join(err, json.Unmarshal(stored, &read)))
		if len(read) != 1 || !slices.EqualFunc(read, events{}.with(e), sameEvent) {
			t.Errorf("%s\nis read as %#v", sentence, read)
		}
	}
}

func TestAdviceIsNoEventOfACheckWhateverItsWords(t *testing.T) {
	t.Parallel()
	attached := after(t, event.Event{Kind: event.FileAttached, Subject: "download.csv"})
	old := storedInFormat1(t, `The file field now holds "download.csv".`, `Found 1 of 2 for "Submit", highlighted in orange.`, "POST /submit has now been accepted.")
	if len(attached.Events) > 0 || !passes(t, old, attached) {
		t.Errorf("an upload is the event %v, or fails a check of format 1", attached.Events)
	}
}

func TestFormat1DidNotNoteTimeouts(t *testing.T) {
	t.Parallel()
	if old := storedInFormat1(t); !passes(t, old, after(t, event.Event{Kind: event.LoadTimedOut, Detail: "30s"})) || !passes(t, old, after(t)) {
		t.Error("its check must pass with one and without")
	}
}
