package ui

import (
	"bufio"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

func TestAViewerThatFallsBehindGetsTheLatestEntriesOnce(t *testing.T) {
	l := start(t, Options{})
	events, err := http.Get(l.root + "/events")
	must(t, err)
	defer events.Body.Close()
	const all = 50 * mostEntries
	for n := range all {
		l.server.stateStore.update(func(s *state) { s.add(entry{Number: n + 1}) })
	}
	lines := bufio.NewReader(events.Body)
	for last := 0; last < all; {
		line, err := lines.ReadString('\n')
		must(t, err)
		var event struct{ Entries []entry }
		if data, isData := strings.CutPrefix(line, "data: "); isData {
			must(t, json.Unmarshal([]byte(data), &event))
		}
		for _, e := range event.Entries {
			if e.Number <= last || len(event.Entries) > mostEntries {
				t.Fatalf("entry %d came after %d, among %d", e.Number, last, len(event.Entries))
			}
			last = e.Number
		}
	}
}
