package action

import (
	"bytes"
	"encoding/json"
	"image"
	"math"

	"github.com/fovea-agent/fovea/browser/place"
)

// Unmarshal reads what Marshal wrote, and holds it to the action's declaration. Whether its key,
// its file or its place is allowed depends on the run, and is for whoever performs it to check.
func Unmarshal(raw json.RawMessage) (Action, error) {
	o, err := parseObject(raw)
	if err != nil {
		return nil, err
	}
	r := reader{menu: Menu{Data: json.RawMessage("{}"), Rows: true}, screen: Screen{Size: image.Pt(math.MaxInt32, math.MaxInt32)}, stored: true}
	var asked struct{ Keys, File string }
	if json.Unmarshal(raw, &asked) == nil {
		chord, _ := ParseChord(asked.Keys) // Key.resolve reports a bad one.
		r.menu.Keys.chords, r.menu.Files = []Chord{chord}, []string{asked.File}
	}
	d, err := r.declarationOf(o)
	if err != nil {
		return nil, err
	}
	if d.name == (Read{}).Type() && o.get("from") != nil {
		return storedRead(raw)
	}
	return r.action(d, o.without("type"))
}

// storedRead reads a Read that has its source, and so needs no box.
func storedRead(raw json.RawMessage) (Action, error) {
	var stored struct {
		Read
		Type   string        `json:"type"`
		Source *place.Source `json:"from"`
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&stored); err != nil {
		return nil, err
	}
	stored.From = stored.Source
	return stored.Read, stored.checkName()
}
