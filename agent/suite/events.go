package suite

import (
	"bytes"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/guard"
)

// events are what happened before a check that no picture shows, each once.
type events []event.Event

// with adds an event if a statement can be about it. A size keeps the three digits that a model sees.
func (all events) with(e event.Event) events {
	if e.Kind == event.DownloadComplete {
		size, unit := float64(e.Number), 1.0
		for ; size >= 1000; size /= 1000 {
			unit *= 1000
		}
		e.Number = bytesOf(strconv.FormatFloat(size, 'g', 3, 64), unit)
	}
	if !e.Kind.IsFact() || slices.ContainsFunc(all, func(other event.Event) bool { return sameEvent(e, other) }) {
		return all
	}
	return append(slices.Clip(all), e)
}

func bytesOf(number string, unit float64) int {
	size, _ := strconv.ParseFloat(number, 64) // What is no number is 0.
	return int(math.Round(size * unit))
}

// sameEvent leaves out Detail, which is in fovea's own words, and is stored only for people to read.
func sameEvent(a, b event.Event) bool {
	a.Detail, b.Detail = "", ""
	return a == b
}

// without leaves out the events of some kinds.
func (all events) without(kinds []event.Kind) events {
	return slices.DeleteFunc(slices.Clone(all), func(e event.Event) bool { return slices.Contains(kinds, e.Kind) })
}

// UnmarshalJSON also reads format 1, which stored the sentences that the model was told.
func (all *events) UnmarshalJSON(data []byte) error {
	var sentences []string
	if json.Unmarshal(data, &sentences) == nil {
		for _, sentence := range sentences {
			*all = all.with(eventOfFormat1(sentence))
		}
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*[]event.Event)(all))
}

// unseenInFormat1 are the kinds that format 1 left out, so that it does not say whether they happened.
var unseenInFormat1 = []event.Kind{event.LoadTimedOut}

// wordingsOfFormat1 are fixed for ever, whatever package event says today. A group is named for the
// field that it fills, in capitals if the sentence has it in quotes.
var wordingsOfFormat1 = map[event.Kind]*regexp.Regexp{
	event.Alert:             wording(`A browser alert dialog is open: (?P<SUBJECT>"")\. No picture`),
	event.Confirm:           wording(`A browser confirm dialog is open: (?P<SUBJECT>"")\. No picture`),
	event.Prompt:            wording(`A prompt dialog is open: (?P<SUBJECT>"") \(default text (?P<VALUE>"")\)\. No picture`),
	event.BeforeUnload:      wording(`A beforeunload dialog asks`),
	event.Login:             wording(`A login is needed: (?P<subject>.*?) asks for HTTP authentication \((?P<VALUE>"")\)\. Answer`),
	event.DownloadStarted:   wording(`The download of (?P<SUBJECT>"") has started,`),
	event.DownloadComplete:  wording(`The download of (?P<SUBJECT>"") is complete: saved as (?P<VALUE>"") \((?P<size>.*)\)\.$`),
	event.DownloadFailed:    wording(`The download of (?P<SUBJECT>"") failed: (?P<detail>.*)\.$`),
	event.DownloadCancelled: wording(`The download of (?P<SUBJECT>"") was cancelled: (?P<detail>.*)\.$`),
	event.LoadFailed:        wording(`The page did not load: (?P<detail>.*)\.$`),
	event.NotOpened:         wording(`(?P<SUBJECT>"") was not opened: only http`),
	event.SubmitFailed: wording(`(?P<subject>\S+ .*?) (?:answered (?P<status>\d+)|` +
		`(?P<detail>was not sent|got no answer|was given up before its answer came|failed \(.*\))): this submit did not go through, whatever the page shows\.$`),
}

// wording matches the start of a sentence. In it, "" stands for a text in Go's quotes.
func wording(pattern string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(pattern, `""`, `"(?:[^"\\]|\\.)*"`))
}

// eventOfFormat1 returns the zero Event for advice that format 1 took for an event because of a word
// in it, as it did `The file field now holds "download.csv".`
func eventOfFormat1(sentence string) event.Event {
	for kind, pattern := range wordingsOfFormat1 {
		found := pattern.FindStringSubmatch(sentence)
		if found == nil {
			continue
		}
		part := map[string]string{}
		for i, name := range pattern.SubexpNames() {
			text, err := strconv.Unquote(found[i])
			if err != nil || name == strings.ToLower(name) {
				text = found[i]
			}
			part[strings.ToLower(name)] = guard.Line(text, longestPath)
		}
		status, _ := strconv.Atoi(part["status"]) // Most kinds have none.
		number, unit, _ := strings.Cut(part["size"], " ")
		size := bytesOf(number, map[string]float64{"bytes": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9}[unit])
		return event.Event{Kind: kind, Subject: part["subject"], Value: part["value"], Status: status, Number: size, Detail: part["detail"]}
	}
	return event.Event{}
}
