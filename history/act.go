package history

import (
	"encoding/json"
	"image"
	"regexp"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/place"
)

// Outcome is what became of one action.
type Outcome string

// An action is Skipped when an earlier one of its turn was Refused.
const (
	Performed Outcome = "done"
	Refused   Outcome = "failed"
	Skipped   Outcome = "skipped"
)

// Act is one action of a step.
type Act struct {
	// Action is the action's JSON, in screen pixels.
	Action json.RawMessage `json:"action"`
	// Text is the action in a few words, in the model's own coordinates.
	Text    string  `json:"text"`
	Outcome Outcome `json:"outcome"`
	Error   string  `json:"error,omitempty"`
	// Password is the end of the action's text that went into a password field, unless that was a secret.
	Password string `json:"password,omitempty"`
	// Targets are what it was aimed at.
	Targets []action.Sighting `json:"targets,omitempty"`
	// Fingerprints stand for the Targets in a run that an earlier version stored.
	Fingerprints []action.Fingerprint `json:"landmarks,omitempty"`
	// Caused is what came of it, if it was no replay.
	Caused action.Consequences `json:"caused,omitzero"`
	// ReadFrom are the values of the action that stood on a screen, and that the task did not give.
	ReadFrom []Reading `json:"read_from,omitempty"`
	// Path is where the pointer went: one point for a click, two for a scroll, two or more for a drag.
	Path []image.Point `json:"-"`
	// Boxes are the regions that the action names, such as the evidence of done.
	Boxes []image.Rectangle `json:"-"`
}

// Reading is a value that was taken from the screen on which a step began.
type Reading struct {
	Step int `json:"step,omitempty"`
	// Name is the variable that stands for the Value. It is empty if that cannot be read again.
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
	// From is nil for a value that an action has read under that name.
	From *place.Source `json:"from,omitempty"`
}

const checkText = "check"

// Check returns the Act of a verdict on a statement.
func Check(holds bool, evidence []image.Rectangle) Act {
	act := Act{Action: json.RawMessage(`{"type":"check"}`), Text: checkText, Outcome: Performed, Boxes: evidence}
	if !holds {
		act.Outcome, act.Error = Refused, "it does not hold"
	}
	return act
}

// IsCheck reports whether the Act is a Check, and so nothing that could be done again.
func (a Act) IsCheck() bool { return a.Text == checkText }

// forDecider matches what a refusal adds for whoever chose the action: that it was not done, and advice in the terms of a reply.
var forDecider = regexp.MustCompile("^not done: |; [^;]*(?:`|x and y)[^;]*$")

// Cause is the Error in words for people.
func (a Act) Cause() string { return forDecider.ReplaceAllString(a.Error, "") }

// Sentence is the action in words for people, with its targets' names where they are known. Unlike
// Text it holds the page's words, so it is never for a model.
func (a Act) Sentence() string {
	done, err := action.Unmarshal(a.Action)
	if err != nil {
		return a.Text
	}
	targets := action.TargetsOf(a.Targets)
	for i := range targets {
		targets[i] = targets[i].Plain()
	}
	words := action.Sentence(done, targets)
	if action.EffectOf(done) == action.Irreversible {
		words += " (cannot be undone)"
	}
	return words
}

// OwnSentence is Sentence in the decider's words alone, for an ending, which a calling model may read.
func (a Act) OwnSentence() string { return Act{Action: a.Action, Text: a.Text}.Sentence() }

// storedAct spells an Act's points and boxes the way a decision does.
type storedAct struct {
	plainAct
	Path  []storedPoint `json:"path,omitempty"`
	Boxes []storedBox   `json:"boxes,omitempty"`
}

// plainAct is an Act without its JSON methods.
type plainAct Act

type storedPoint struct {
	X int `json:"x"`
	Y int `json:"y"`
}

type storedBox struct {
	storedPoint
	W int `json:"w"`
	H int `json:"h"`
}

// MarshalJSON implements json.Marshaler.
func (a Act) MarshalJSON() ([]byte, error) {
	stored := storedAct{plainAct: plainAct(a)}
	for _, p := range a.Path {
		stored.Path = append(stored.Path, storedPoint(p))
	}
	for _, b := range a.Boxes {
		stored.Boxes = append(stored.Boxes, storedBox{storedPoint(b.Min), b.Dx(), b.Dy()})
	}
	return json.Marshal(stored)
}

// UnmarshalJSON implements json.Unmarshaler.
func (a *Act) UnmarshalJSON(data []byte) error {
	var stored storedAct
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*a = Act(stored.plainAct)
	for _, p := range stored.Path {
		a.Path = append(a.Path, image.Point(p))
	}
	for _, b := range stored.Boxes {
		a.Boxes = append(a.Boxes, image.Rect(b.X, b.Y, b.X+b.W, b.Y+b.H))
	}
	return nil
}
