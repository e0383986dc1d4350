package action

import (
	"encoding/json"
	"image"
	"math"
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
	return r.action(d, o.without("type"))
}
