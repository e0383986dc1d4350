package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/runtime"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/event"
	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// valuesBinding is the function by which js/inspect tells what a form holds as a button is pressed.
const valuesBinding = "reportValues"

// row is the user's data that has been entered since ForgetEntries. Browser.mu guards it.
type row struct {
	values []*value
	// texts are all that Enter was given, also what has been replaced or sent since.
	texts      []string
	lastSerial int
	// password is set from the typing of one until the next submit.
	password bool
}

// value is one piece of a user's data, and the field that it went into.
type value struct {
	valueMark
	tab    *tab
	origin string
	// before is what a text field held when typing began.
	before contents
	// pressed is what the field held at the last press of a button, if there has been one.
	pressed *holding
	// sent is set from a submit until its form proves to have stayed, or to have come back.
	sent bool
}

// valueKind is how a field holds a value.
type valueKind string

const (
	textValue valueKind = "text"
	// A choiceValue is an option or a tick, and a fileValue the name of a file.
	choiceValue valueKind = "choice"
	fileValue   valueKind = "file"
)

// valueMark is how js/inspect finds a value's field again, also in a new document.
type valueMark struct {
	Serial int       `json:"serial"`
	Want   string    `json:"want"`
	Kind   valueKind `json:"kind"`
	Form   string    `json:"form"`
	Key    string    `json:"key"`
	Name   string    `json:"name"`
	// Several is set for a field whose values add up.
	Several bool `json:"several"`
	// Decimal is the decimal mark of the page's language.
	Decimal string `json:"decimal"`
}

func (v *value) sharesField(other *value) bool {
	return v.sharesForm(other) && v.Key == other.Key
}

func (v *value) sharesForm(other *value) bool {
	return v.tab == other.tab && v.origin == other.origin && v.Form == other.Form
}

// Enter is Do for a Type, Select, Set or Upload whose value is a user's data. A text is typed as it
// stands, with no secret for a {{NAME}}, and the value is kept for ReadBack.
func (b *Browser) Enter(ctx context.Context, a action.Action) error {
	switch a.(type) {
	case action.Type, action.Select, action.Set, action.Upload:
	default:
		return refuse("%s enters no value", a.Type())
	}
	b.entering = true
	defer func() { b.entering = false }()
	_, err := b.Do(ctx, a)
	return err
}

// keepValue notes, during Enter, what a field is to hold. It comes before the entry wherever it
// can, since a page may answer that by leaving.
func (b *Browser) keepValue(ctx context.Context, field *element, kind valueKind, want string, before contents) (*value, error) {
	if !b.entering {
		return nil, nil
	}
	type keeping struct {
		ID     int       `json:"id"`
		Serial int       `json:"serial"`
		Kind   valueKind `json:"kind"`
		Want   string    `json:"want"`
	}
	v := &value{origin: field.frame.origin, before: before}
	b.update(func() {
		b.row.lastSerial++
		v.tab, v.Serial = b.current, b.row.lastSerial
	})
	var err error
	if v.valueMark, err = inspect[valueMark](ctx, field.frame, "keepValue", keeping{field.id, v.Serial, kind, want}); err != nil {
		return nil, err
	}
	b.update(func() {
		b.row.values = slices.DeleteFunc(b.row.values, func(old *value) bool {
			return old.sharesField(v) && (old.Want == v.Want || (!v.Several && !old.becameChips(before)))
		})
		b.row.values = append(b.row.values, v)
		if v.Kind != choiceValue {
			b.row.texts = append(b.row.texts, want)
		}
	})
	b.muteSockets(v.tab)
	return v, nil
}

// keep is keepValue for what is not typed key by key.
func (b *Browser) keep(ctx context.Context, field *element, kind valueKind, want string) error {
	_, err := b.keepValue(ctx, field, kind, want, contents{})
	return err
}

// ForgetEntries starts a new row. It also forgets failed submits, typed text and pending events.
func (b *Browser) ForgetEntries() {
	b.stopGlimpsing()
	b.entries, b.glimpses.frames, b.crops = entries{}, nil, nil
	b.update(func() {
		b.row = row{lastSerial: b.row.lastSerial}
		b.submits, b.events, b.problems = submits{routine: b.submits.routine}, event.Log{}, nil
		b.receipt = receipt{told: b.receipt.told}
	})
	b.tellEveryDocument(func(f *frame) answer[empty] { return ask[empty](f, "forgetValues", empty{}) })
}

// tellEveryDocument sends a command to all frames of all tabs, and waits for none.
func (b *Browser) tellEveryDocument(command func(*frame) answer[empty]) {
	for _, t := range read(b, func() []*tab { return slices.Clone(b.tabs) }) {
		askAll(b, t, command)
	}
}

// EnteredPassword reports whether Do has typed a secret, or into a password field, since the last
// submit settled. Unlike other methods, it may be called from a GuardWrites permit.
func (b *Browser) EnteredPassword() bool { return read(b, func() bool { return b.row.password }) }

// FieldName returns what the page calls the target of an action, or "" if it does not say.
func (b *Browser) FieldName(ctx context.Context, a action.Action) string {
	return b.quote(b.askField(ctx, a, "fieldName"), 80)
}

// FieldValue returns what the target of an action holds: its text, its choice, or yes or no.
func (b *Browser) FieldValue(ctx context.Context, a action.Action) string {
	return b.askField(ctx, a, "fieldValue")
}

func (b *Browser) askField(ctx context.Context, a action.Action, function string) (text string) {
	_ = b.consult(ctx, func(ctx context.Context, t *tab) error { // A page that cannot answer gives no text.
		e, err := b.targetElement(ctx, t, a)
		if err == nil {
			text, err = inspect[string](ctx, e.frame, function, e.id)
		}
		return err
	})
	return text
}

func (b *Browser) followValues(s devtools.Session) {
	on(b, s, runtime.BindingCalled, func(e runtime.EventBindingCalled) {
		var holdings []holding
		if e.Name != valuesBinding || json.Unmarshal([]byte(e.Payload), &holdings) != nil {
			return
		}
		for _, h := range holdings {
			if i := slices.IndexFunc(b.row.values, func(v *value) bool { return v.Serial == h.Serial }); i >= 0 {
				b.row.values[i].pressed = &h
			}
		}
	})
	devtools.Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: valuesBinding, ExecutionContextName: ownWorldName})
}

// ReadBack waits for the last action's work, and describes each value of Enter that its form no
// longer holds as it was entered. A form that has been sent and left is not read.
func (b *Browser) ReadBack(ctx context.Context) (faults []string, err error) {
	if err := b.Settle(ctx); err != nil {
		return nil, err
	}
	var held map[*value]holding
	err = b.whenAnswering(ctx, func(ctx context.Context, t *tab) (err error) {
		held, err = b.holdingsAfterBlur(ctx, t)
		return err
	})
	if err != nil && !errors.Is(err, errDialog) {
		return nil, named(err)
	}
	b.update(func() {
		if err == nil {
			b.row.reviewSent(held)
		}
		faults = b.faultsLocked(held)
	})
	return faults, nil
}

// holdingsAfterBlur reads the fields while none has the focus, and then gives that back.
func (b *Browser) holdingsAfterBlur(ctx context.Context, t *tab) (map[*value]holding, error) {
	var left *frame
	err := askAll(b, t, func(f *frame) answer[bool] { return ask[bool](f, "leaveField", empty{}) }).
		each(ctx, func(f *frame, hasLeft bool) {
			if hasLeft {
				left = f
			}
		})
	if err == nil && left != nil {
		b.aim.begun = true // A message that shows on blur can move what was aimed at.
		defer ask[empty](left, "returnToField", empty{})
		err = b.awaitIdle(ctx, t, listLimit)
	}
	if err != nil {
		return nil, err
	}
	return b.holdings(ctx)
}

// holdings reads the field of each value that some open document has.
func (b *Browser) holdings(ctx context.Context) (map[*value]holding, error) {
	values, tabs := map[int]*value{}, map[*tab]map[string][]valueMark{}
	b.update(func() {
		for _, v := range b.row.values {
			if !slices.Contains(b.tabs, v.tab) || v.tab.obstacle() != nil {
				continue
			}
			if tabs[v.tab] == nil {
				tabs[v.tab] = map[string][]valueMark{}
			}
			values[v.Serial], tabs[v.tab][v.origin] = v, append(tabs[v.tab][v.origin], v.valueMark)
		}
	})
	held := map[*value]holding{}
	for t, marks := range tabs {
		// A mark holds a value, so only its own origin's documents see it.
		asked := askAll(b, t, func(f *frame) answer[[]holding] { return ask[[]holding](f, "readValues", marks[f.origin]) })
		// Unlike survey.each, this leaves out no frame: one that fails to answer may hide a fault.
		for i, f := range asked.frames {
			if len(marks[f.origin]) == 0 {
				continue
			}
			holdings, err := asked.answers[i].wait(ctx)
			if err != nil {
				return nil, err
			}
			for _, h := range holdings {
				if v := values[h.Serial]; !held[v].Original {
					held[v] = h
				}
			}
		}
	}
	return held, nil
}

// reviewSent forgets the values of each form that was sent and is gone, or is blank for the next record.
func (r *row) reviewSent(held map[*value]holding) {
	all := slices.Clone(r.values)
	stayed := func(v *value) bool {
		hasText := false
		for _, other := range all {
			h, found := held[other]
			if !other.sent || !other.sharesForm(v) || !found || h.Gone {
				continue
			}
			if isText := other.Kind == textValue && other.Want != "" && !h.Private; h.Errors || (isText && other.isIn(h)) {
				return true
			} else if isText {
				hasText = true
			}
		}
		return !hasText
	}
	r.values = slices.DeleteFunc(r.values, func(v *value) bool {
		h, found := held[v]
		return v.sent && (!found || h.Gone || !stayed(v))
	})
	for _, v := range r.values {
		v.sent, v.pressed = false, cmp.Or(holdingOf(held, v), v.pressed)
	}
}

func holdingOf(held map[*value]holding, v *value) *holding {
	if h, found := held[v]; found {
		return &h
	}
	return nil
}

// faultsLocked judges the values that have not been sent. For one that cannot be read now, the
// last that was seen of it counts.
func (b *Browser) faultsLocked(held map[*value]holding) (faults []string) {
	for _, v := range b.row.values {
		if h := cmp.Or(holdingOf(held, v), v.pressed); h != nil && !v.sent {
			if fault := b.faultOf(v, *h); fault != "" && !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}
