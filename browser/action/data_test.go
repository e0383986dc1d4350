package action

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func load(t *testing.T, text string) *DataSchema {
	t.Helper()
	schema, err := LoadDataSchema([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestStrictDataComesBackInTheUsersForm(t *testing.T) {
	for name, c := range map[string]struct{ schema, given, want string }{
		"optional and nullable": {
			`{"properties":{"a":{"type":"string","pattern":"^x"},"b":{"enum":["p",1]},"c":{"type":["integer","null"]}},"required":["a"]}`,
			`{"a":"x","b":null,"c":null}`, `{"a":"x","c":null}`,
		},
		"a list as the root, after a BOM": {
			"\ufeff" + `{"type":"array","minItems":1,"items":{"type":"object","properties":{"n":{"type":"integer"}}}}`,
			`[{"n":12345678901234567890}, {"n":null}]`, `[{"n":12345678901234567890},{}]`,
		},
		"a number as the root": {`{"type":"number","minimum":1}`, `1.50`, ""},
		"recursion": {
			`{"type":"object","properties":{"next":{"$ref":"#","description":"more"}}}`,
			`{"next":{"next":null}}`, `{"next":{}}`,
		},
		"draft 7 definitions and allOf": {
			`{"$schema":"http://json-schema.org/draft-07/schema#","definitions":{"base":{"type":"object","properties":{"a":{"type":"string"}}}},
			"allOf":[{"$ref":"#/definitions/base"},{"properties":{"b":{"const":true}},"required":["b"]}]}`,
			`{"a":null,"b":true}`, `{"b":true}`,
		},
		"oneOf beside properties": {
			`{"type":"object","properties":{"a":{"type":"string"},"b":{"type":"string"}},"oneOf":[{"required":["a"]},{"required":["b"]}]}`,
			`{"a":null,"b":"x"}`, `{"b":"x"}`,
		},
		"a map":   {`{"type":"object","additionalProperties":{"type":"number"}}`, `"{\"tea\": 2}"`, `{"tea":2}`},
		"a tuple": {`{"prefixItems":[{"type":"string"},{"type":"integer"}],"items":false}`, `["a",1]`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			schema := load(t, c.schema)
			decision := Menu{Data: schema.Strict()}.Schema()
			decodeStrict(t, decision).check(t)
			for _, data := range []string{c.given, "null"} {
				text := `{"previous":"none","rationale":"","plan":null,"notes":null,"actions":[` +
					`{"type":"done","success":true,"answer":"","expect":"","evidence":[],"data":` + data + `}]}`
				if err := validate(compiled(t, decision), json.RawMessage(text)); err != nil {
					t.Errorf("%s does not fit %s", data, schema.Strict())
				}
			}
			if got, err := schema.Check(json.RawMessage(c.given)); err != nil || string(got) != cmp.Or(c.want, c.given) {
				t.Errorf("got %s, %v", got, err)
			}
		})
	}
}

func TestStrictKeepsTheOrderOfPropertiesAndTheirDescriptions(t *testing.T) {
	schema := load(t, `{"type":"object","properties":{"z/é z":{"type":"string","description":"first"},"a":{"type":"integer"}},"required":["a"]}`)
	const want = `{"anyOf":[{"type":"object","properties":{"z/é z":{"anyOf":[{"type":"string"},{"type":"null"}],"description":"first"},"a":{"type":"integer"}},` +
		`"required":["z/é z","a"],"additionalProperties":false},{"type":"null"}]}`
	if got := string(schema.Strict()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestCheckEnforcesWhatStrictModeDropped(t *testing.T) {
	schema := load(t, `{"type":"object","properties":{"price":{"type":"number","minimum":1}},"required":["price"]}`)
	for data, want := range map[string]string{
		`{"price":0}`: "'/price': minimum", `{"price":null}`: "got null, want number", `{}`: "missing property 'price'",
		``: "got null, want object", `{"price":`: "not JSON",
	} {
		if _, err := schema.Check(json.RawMessage(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", data, err, want)
		}
	}
}

func TestABadSchemaIsRefusedWithItsCause(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(other, []byte(`{"type":"string"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		`{"type":`: "not JSON", `{"type":"text"}`: "'/type'", `{"$ref":"#/$defs/gone"}`: "gone",
		`{"$ref":"other.json"}`: `"other.json", which is not loaded`,
		`{"$ref":"file:///` + strings.TrimPrefix(filepath.ToSlash(other), "/") + `"}`: "not loaded",
	} {
		if _, err := LoadDataSchema([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAFormatIsToldToTheModelAndChecked(t *testing.T) {
	schema := load(t, `{"type":"string","format":"date"}`)
	if strict := string(schema.Strict()); !strings.Contains(strict, "format date") {
		t.Errorf("the strict form is %s", strict)
	}
	if _, err := schema.Check(json.RawMessage(`"15 January 2027"`)); err == nil || !strings.Contains(err.Error(), "date") {
		t.Errorf("a date in words gave the error %v", err)
	}
	if _, err := schema.Check(json.RawMessage(`"2027-01-15"`)); err != nil {
		t.Error(err)
	}
}
