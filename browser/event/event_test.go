package event

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestAModelIsToldWhatPeopleAreAndThenWhatToDo(t *testing.T) {
	for _, c := range []struct {
		event        Event
		says, advice string
	}{
		{Event{Kind: Confirm, Subject: `Drop "{detail}"?`}, `A browser confirm dialog is open: "Drop \"{detail}\"?".`, " " + behindDialog},
		{Event{Kind: SubmitFailed, Subject: "POST /a", Status: 500}, "POST /a answered 500: this submit did not go through, whatever the page shows.", ""},
		{Event{Kind: SubmitFailed, Subject: "POST /a", Detail: "got no answer"}, "POST /a got no answer: this submit did not go through, whatever the page shows.", ""},
		{Event{Kind: DownloadComplete, Subject: "a.zip", Value: "a (2).zip", Number: 4120}, `The download of "a.zip" is complete: saved as "a (2).zip" (4.12 kB).`, ""},
		{Event{Kind: NativeList, Detail: `"S", "M"`}, "That is a native list, which does not open in pictures.",
			" Choose with `select` at that point. It is set to nothing, and offers \"S\", \"M\"."},
		{Event{Kind: TextReshaped}, "The field changed the form of what was typed.", ""},
		{Event{Kind: "of_a_later_release", Subject: "x"}, "of_a_later_release x", ""},
	} {
		if people, model := c.event.String(), c.event.ForModel(); people != c.says || model != c.says+c.advice {
			t.Errorf("%s reads %q to people and %q to a model", c.event.Kind, people, model)
		}
	}
	for kind := range declarations {
		if words := (Event{Kind: kind}).ForModel(); strings.ContainsAny(words, "{}") {
			t.Errorf("%s has a slot that nothing fills: %s", kind, words)
		}
	}
}

func TestOnlyPeopleAreToldWhatWasRead(t *testing.T) {
	read := Event{Kind: ValueRead, Subject: "{{price}}", Value: "$142", Number: 1, Total: 4}
	if people, model := read.String(), read.ForModel(); people != `{{price}} is "$142".` || strings.Contains(model, "142") {
		t.Errorf("it reads %q to people and %q to a model", people, model)
	}
}

func TestAnEventIsStoredWithoutItsWords(t *testing.T) {
	stored, err := json.Marshal(Event{Kind: SubmitFailed, Subject: "POST /a", Status: 500})
	if want := `{"kind":"submit_failed","subject":"POST /a","status":500}`; err != nil || string(stored) != want {
		t.Errorf("stored %s, %v; want %s", stored, err, want)
	}
}

func TestOnlyAdviceIsDroppedForLackOfRoom(t *testing.T) {
	var log Log
	for _, kind := range []Kind{HostBlocked, FileAttached, DownloadFailed} {
		for n := range 40 {
			log.Add(Event{Kind: kind, Subject: "download" + strconv.Itoa(n%20)})
		}
	}
	events, count := log.Take(), map[Kind]int{}
	for _, e := range events {
		count[e.Kind]++
	}
	if count[HostBlocked] != 6 || count[FileAttached] != 6 || count[DownloadFailed] != 20 || len(log.Take()) > 0 {
		t.Errorf("the log kept %v", count)
	}
	if told := ForModel(events); len(told) != 24 || !strings.HasSuffix(told[23], "8 more like it followed.") {
		t.Errorf("a model is told %q", told)
	}
}

func TestAnEventIsRetractedByItsKindAndSubject(t *testing.T) {
	var log Log
	kept := []Event{{Kind: DownloadStarted, Subject: "b"}, {Kind: DownloadFailed, Subject: "a"}}
	for _, e := range append(kept, Event{Kind: DownloadStarted, Subject: "a"}) {
		log.Add(e)
	}
	first, second := log.Retract(DownloadStarted, "a"), log.Retract(DownloadStarted, "a")
	if left := log.Take(); !first || second || !slices.Equal(left, kept) {
		t.Errorf("Retract = %t and then %t, and left %v", first, second, left)
	}
}
