package action

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

var update = flag.Bool("update", false, "rewrite the table in docs/actions.md")

// strictSchema has only the keywords that every strict mode takes.
type strictSchema struct {
	Type                 json.RawMessage
	Description          string
	Enum                 []json.RawMessage
	Properties           map[string]strictSchema
	Required             []string
	AdditionalProperties *bool
	Items                *strictSchema
	AnyOf                []strictSchema
	Ref                  string                  `json:"$ref"`
	Defs                 map[string]strictSchema `json:"$defs"`
}

// check returns the number of properties and the levels of objects.
func (s strictSchema) check(t *testing.T) (properties, levels int) {
	t.Helper()
	isObject := strings.Contains(string(s.Type), "object")
	switch {
	case s.Type == nil && s.AnyOf == nil && s.Ref == "":
		t.Errorf("no type in %+v", s)
	case strings.HasPrefix(string(s.Type), "["):
		t.Errorf("a list of types, %s", s.Type)
	case s.Ref != "" && (s.Type != nil || s.Description != ""):
		t.Errorf("keywords beside the reference %s", s.Ref)
	case strings.Contains(string(s.Type), "array") && s.Items == nil:
		t.Errorf("an array has no items")
	case isObject && (s.AdditionalProperties == nil || *s.AdditionalProperties || len(s.Required) != len(s.Properties)):
		t.Errorf("the object with %v is open or has optional keys", s.Required)
	}
	children := slices.Clone(s.AnyOf)
	if s.Items != nil {
		children = append(children, *s.Items)
	}
	for _, name := range s.Required {
		children = append(children, s.Properties[name])
	}
	for _, definition := range s.Defs {
		children = append(children, definition)
	}
	for _, child := range children {
		p, l := child.check(t)
		properties, levels = properties+p, max(levels, l)
	}
	if isObject || s.Items != nil {
		levels++
	}
	return properties + len(s.Properties), levels
}

func decodeStrict(t *testing.T, schema json.RawMessage) strictSchema {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(string(schema)))
	decoder.DisallowUnknownFields()
	var s strictSchema
	if err := decoder.Decode(&s); err != nil {
		t.Fatalf("%v in %s", err, schema)
	}
	return s
}

func compiled(t *testing.T, schema json.RawMessage) *jsonschema.Schema {
	t.Helper()
	return load(t, string(schema)).schema
}

// Azure takes 100 properties in 5 levels, and Anthropic 16 unions.
func TestSchemaMeetsStrictModeAndTheProvidersLimits(t *testing.T) {
	everything := fullMenu
	everything.Rows, everything.Own = true, rowMenu.Own
	for _, menu := range []Menu{{}, {Fractional: true}, everything} {
		schema := string(menu.Schema())
		if unions := strings.Count(schema, `"anyOf"`); unions > 16 {
			t.Errorf("%d unions", unions)
		}
		root := decodeStrict(t, menu.Schema())
		if properties, levels := root.check(t); properties > 100 || levels > 5 {
			t.Errorf("%d properties in %d levels", properties, levels)
		}
		if want := []string{"previous", "rationale", "plan", "notes", "actions"}; !slices.Equal(root.Required, want) {
			t.Errorf("the keys are %v", root.Required)
		}
		for _, branch := range root.Properties["actions"].Items.AnyOf {
			if branch.Required[0] != "type" || len(branch.Properties["type"].Enum) == 0 {
				t.Errorf("the branch with %v does not start with its type", branch.Required)
			}
		}
	}
}

func TestTheSimplerSchemaHoldsAnyDataWithinTheLimits(t *testing.T) {
	var properties []string
	for i := range 60 {
		properties = append(properties, fmt.Sprintf(`"p%d":{"type":"integer"}`, i))
	}
	wide := load(t, `{"type":"object","properties":{`+strings.Join(properties, ",")+`}}`)
	simpler := Menu{Data: wide.Strict(), Repeats: true}.SimplerSchema()
	if count, levels := decodeStrict(t, simpler).check(t); count > 100 || levels > 5 || strings.Count(string(simpler), `"anyOf"`) > 16 {
		t.Errorf("%d properties in %d levels: %s", count, levels, simpler)
	}
	if data, err := wide.Check(quoted(`{"p1": 5, "p2": null}`)); err != nil || string(data) != `{"p1":5}` {
		t.Errorf("got %s, %v", data, err)
	}
	if data, err := wide.Check(quoted(`{"p1":"five"}`)); err == nil {
		t.Errorf("took %s", data)
	}
	for _, menu := range []Menu{{}, {Data: load(t, `{"type":["string","array"]}`).Strict()}} {
		if schema := menu.SimplerSchema(); schema != nil {
			t.Errorf("%s has a simpler schema", menu.Data)
		}
	}
}

func TestSchemaFollowsTheMenu(t *testing.T) {
	const (
		rest     = `"on":"","within":"","option":"","checked":false}`
		upload   = `{"type":"upload","x":1,"y":2,"file":"a",` + rest
		mark     = `{"type":"set","mark":1,"x":null,"y":null,` + rest
		fraction = `{"type":"set","x":0.5,"y":0.5,` + rest
	)
	for wanted, menu := range map[string]Menu{upload: {Files: []string{"a"}}, mark: {Marks: true}, fraction: {Fractional: true}} {
		schema := compiled(t, menu.Schema())
		for _, a := range []string{upload, mark, fraction} {
			err := validate(schema, json.RawMessage(`{"previous":"none","rationale":"","plan":null,"notes":null,"actions":[`+a+`]}`))
			if (err == nil) != (a == wanted) {
				t.Errorf("%+v with %s: %v", menu, a, err)
			}
		}
	}
}

func TestGuideNamesEveryFieldAndValueOfTheSchema(t *testing.T) {
	guide := fullMenu.Guide()
	for _, branch := range decodeStrict(t, fullMenu.Schema()).Properties["actions"].Items.AnyOf {
		var lines string
		for _, name := range branch.Properties["type"].Enum {
			_, line, found := strings.Cut(guide, "\n"+strings.Trim(string(name), `"`))
			line, _, _ = strings.Cut(line, ":")
			if lines += line; !found {
				t.Errorf("no line for %s", name)
			}
		}
		for _, key := range branch.Required[1:] {
			if !strings.Contains(lines+" mark on within", " "+key) {
				t.Errorf("the lines for %s lack %s", branch.Properties["type"].Enum, key)
			}
			for _, value := range branch.Properties[key].Enum {
				if !strings.Contains(guide, strings.Trim(string(value), `"`)) {
					t.Errorf("the guide lacks the value %s of %s", value, key)
				}
			}
		}
	}
	for _, want := range []string{"At most 3", "\nmark:", `["cv.pdf"]`, string(fullMenu.Data)} {
		if !strings.Contains(guide, want) || strings.Contains(Menu{}.Guide(), want) {
			t.Errorf("%q must be in the full menu's guide only", want)
		}
	}
}

func docsTable() string {
	var table strings.Builder
	table.WriteString("| `type` | Fields | What the model is told |\n|---|---|---|\n")
	menu := Menu{Data: null}
	for _, d := range catalog {
		var fields []string
		for _, f := range menu.fields(d) {
			text := strings.ReplaceAll(f.signature(), "|", `\|`)
			if f.optional {
				text += "?"
			}
			fields = append(fields, "`"+text+"`")
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", d.name, strings.Join(fields, " "), d.help)
	}
	return table.String()
}

func TestDocsTableIsCurrent(t *testing.T) {
	const path, begin, end = "../../docs/actions.md", "<!-- go test ./browser/action -update writes this table -->\n", "<!-- end of table -->"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), begin)
	table, after, found := strings.Cut(rest, end)
	switch want := "\n" + docsTable() + "\n"; {
	case !found:
		t.Fatal("the table's markers are missing")
	case *update:
		if err := os.WriteFile(path, []byte(before+begin+want+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	case table != want:
		t.Error("the table is stale; run go test ./browser/action -update")
	}
}
