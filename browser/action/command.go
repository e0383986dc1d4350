package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// verbs are the first words of commands that say more than an action's type, as members of its JSON.
var verbs = map[string]string{
	"tick":   `"type":"set","checked":true`,
	"untick": `"type":"set","checked":false`,
	"press":  `"type":"key"`,
	"accept": `"type":"dialog","accept":true`,
	"cancel": `"type":"dialog","accept":false`,
	"see":    `"type":"wait","seconds":5`,
	"wait":   `"type":"wait","seconds":0`,
	"copy":   `"type":"copy","what":"text"`,
	"done":   `"type":"done","success":true`,
	"fail":   `"type":"done","success":false`,
}

// usualScroll is how much of the screen a scroll without a distance moves.
const usualScroll = 0.8

// ParseCommands is Parse for a caller's reply: one decision as JSON, or texts that each hold an action
// as JSON or short commands, such as `click 624,117 submit` or `type "Ann" into "Name"`.
func (m Menu) ParseCommands(texts []string, screen Screen) (Decision, error) {
	r := reader{menu: m, screen: screen, isCaller: true}
	if all := strings.Join(texts, ""); len(all) > maxReplyBytes {
		return Decision{}, errors.New("the reply is over 1 MB; send a shorter one")
	}
	var items []json.RawMessage
	for _, text := range texts {
		if !strings.HasPrefix(strings.TrimSpace(text), "{") {
			more, err := r.commands(text)
			if err != nil {
				return Decision{}, err
			}
			items = append(items, more...)
			continue
		}
		o, err := soleObject(text)
		if err != nil {
			return Decision{}, err
		}
		if len(texts) == 1 && o.get("type") == nil {
			return r.decision(o)
		}
		items = append(items, o.raw())
	}
	return r.decision(object{{"actions", array(items)}})
}

// commands returns the JSON of each command in a text.
func (r reader) commands(text string) (items []json.RawMessage, err error) {
	commands, err := SplitCommands(text)
	for _, words := range commands {
		verb := strings.ToLower(words[0].Text)
		c := command{rest: words[1:]}
		c.said, _ = parseObject([]byte("{" + cmp.Or(verbs[verb], `"type":`+string(quoted(verb))) + "}")) // It is made valid.
		d, err := r.declarationOf(c.said)
		if err != nil {
			return nil, err
		}
		c.declaration, c.fields, c.screen = d, r.menu.fields(d), r.screen
		for len(c.rest) > 0 {
			if err := c.take(c.next()); err != nil {
				return nil, fmt.Errorf("%s: %w", verb, err)
			}
		}
		items = append(items, c.complete().raw())
	}
	return items, err
}

// command is a short command that is being read.
type command struct {
	declaration
	fields []field
	screen Screen
	// said is the action's JSON so far, and rest the words to come.
	said object
	rest []Word
}

func (c *command) next() Word {
	word := c.rest[0]
	c.rest = c.rest[1:]
	return word
}

func (c *command) field(fits func(field) bool) (field, bool) {
	i := slices.IndexFunc(c.fields, fits)
	if i < 0 {
		return field{}, false
	}
	return c.fields[i], true
}

// textField is the field that the command's first text goes to.
func (c *command) textField() (field, bool) {
	return c.field(func(f field) bool {
		isText := f.kind() == reflect.String || f.typ == textsType
		return isText && len(f.choices) == 0 && !f.isExplainedOnce()
	})
}

func (c *command) has(name string) bool { return c.said.get(name) != nil }

func (c *command) add(name string, value json.RawMessage) {
	var items []json.RawMessage
	_ = json.Unmarshal(c.said.get(name), &items) // The first item finds no list.
	c.said = c.said.set(name, array(append(items, value)))
}

func (c *command) setNumbers(numbers []float64, names ...string) {
	for i, name := range names {
		c.said = c.said.set(name, json.RawMessage(decimal(numbers[i])))
	}
}

func (c *command) take(w Word) error {
	text, hasText := c.textField()
	named, isName := c.field(func(f field) bool { return w.Is(f.name) })
	chosen, isChoice := c.field(func(f field) bool { return w.Is(f.choices...) })
	switch {
	case c.takeNumbers(w.Numbers):
	case isChoice:
		c.put(chosen, w)
	case isName:
		return c.takeField(named)
	case c.point != nil && len(c.rest) > 0 && w.Is("into", "in", "to", "at", "over", "the"):
		c.takeTarget(w, hasText)
	case c.name == Scroll{}.Type() && w.Is("down", "up", "right", "left"):
		c.takeDirection(w)
	case hasText && (!c.has(text.name) || text.typ == textsType && w.IsQuoted):
		c.put(text, w)
	case w.IsQuoted && !hasText && c.point != nil && !c.has("on"):
		c.said = c.said.set("on", quoted(w.Text))
	case w.IsQuoted && hasText && c.point != nil:
		return fmt.Errorf(`the text comes first, and then its target, as in: %s "Ann" into "Name"`, c.name)
	default:
		return fmt.Errorf("%s does not fit there; a point is written 624,117, and a text or a target stands in quotes", excerpt(w.Text))
	}
	return nil
}

func (c *command) takeNumbers(numbers []float64) bool {
	text, hasText := c.textField()
	amount, hasAmount := c.field(func(f field) bool { return f.unit == "" && (f.kind() == reflect.Int || f.kind() == reflect.Float64) })
	switch n := len(numbers); {
	case n == 2 && c.point != nil && !c.has("x"):
		c.setNumbers(numbers, "x", "y")
	case n == 2 && c.name == Drag{}.Type() && !c.has("to_x"):
		c.setNumbers(numbers, "to_x", "to_y")
	case n == 2 && c.name == Viewport{}.Type():
		c.setNumbers(numbers, "w", "h")
	case n == 4 && c.traits&ReadsBox != 0:
		c.setNumbers(numbers, "x", "y", "w", "h")
	case n == 4 && c.name == Done{}.Type():
		box, _ := json.Marshal(Box{numbers[0], numbers[1], numbers[2], numbers[3]}) // An infinite one is no evidence.
		c.add("evidence", box)
	case n == 1 && c.point == nil && hasAmount && (!hasText || text.optional || c.has(text.name)):
		if c.name == (Repeat{}).Type() {
			amount.name = "count"
		}
		c.setNumbers(numbers, amount.name)
	default:
		return false
	}
	return true
}

// takeField reads what follows a field's name. A switch needs nothing, and a list takes each text in quotes.
func (c *command) takeField(f field) error {
	hasValue := len(c.rest) > 0
	hasState := hasValue && (c.rest[0].Is("true", "false") || f.bound != "" && c.rest[0].IsQuoted)
	switch {
	case f.kind() == reflect.Bool && !hasState:
		c.put(f, Word{Text: "true"})
	case !hasValue:
		return fmt.Errorf("%s needs a value", f.name)
	case f.kind() == reflect.String && len(f.choices) == 0 && c.has(f.name):
		return fmt.Errorf("%s is given twice", f.name)
	default:
		c.put(f, c.next())
		for f.typ == textsType && len(c.rest) > 0 && c.rest[0].IsQuoted {
			c.put(f, c.next())
		}
	}
	return nil
}

// put gives a field a word as its value, or adds that to a list. Whether it fits is left to the reader.
func (c *command) put(f field, w Word) {
	switch isLiteral := f.kind() != reflect.String && json.Valid([]byte(w.Text)); {
	case f.typ == textsType:
		c.add(f.name, quoted(w.Text))
	case isLiteral:
		c.said = c.said.set(f.name, json.RawMessage(w.Text))
	default:
		c.said = c.said.set(f.name, quoted(w.Text))
	}
}

// takeTarget reads what follows a preposition, past a role such as "the row".
func (c *command) takeTarget(preposition Word, hasText bool) {
	if len(c.rest) > 1 && c.rest[0].Is("the") {
		c.next()
	}
	if len(c.rest) > 1 && !c.rest[0].IsQuoted && c.rest[0].Numbers == nil && c.rest[1].IsQuoted {
		c.next()
	}
	if !c.rest[0].IsQuoted {
		return
	}
	name := "on"
	switch {
	case preposition.Is("to") && c.name == Set{}.Type():
		name = "checked"
	case preposition.Is("in") && (!hasText || c.has("on") || c.has("x")):
		name = "within"
	case c.has("on"):
		return // That text is then refused.
	}
	c.said = c.said.set(name, quoted(c.next().Text))
}

func (c *command) takeDirection(way Word) {
	axis, distance := "dy", usualScroll*float64(c.screen.Size.Y)
	if way.Is("left", "right") {
		axis, distance = "dx", usualScroll*float64(c.screen.Size.X)
	}
	if len(c.rest) > 0 && len(c.rest[0].Numbers) == 1 {
		distance = c.next().Numbers[0]
	}
	if way.Is("up", "left") {
		distance = -distance
	}
	c.setNumbers([]float64{distance}, axis)
}

// complete has a scroll without a place turn the wheel in the middle, and a zoom or copy without a box take the screen.
func (c *command) complete() object {
	corner := Point{float64(c.screen.Size.X), float64(c.screen.Size.Y)}.through(c.screen.FromScreen)
	w, h := corner.X, corner.Y
	switch {
	case c.has("x") || c.has("on") || c.has("within") || c.has("mark"):
	case c.name == Scroll{}.Type():
		c.setNumbers([]float64{w / 2, h / 2}, "x", "y")
	case c.name == Zoom{}.Type() || c.name == Copy{}.Type():
		c.setNumbers([]float64{0, 0, w, h}, "x", "y", "w", "h")
	}
	return c.said
}
