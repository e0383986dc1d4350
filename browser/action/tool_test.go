package action

import (
	"encoding/json"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestUploadIsAToolOnlyWithFilesAndTheLoopsOwnActionsNever(t *testing.T) {
	for _, files := range [][]string{nil, {"cv.pdf"}} {
		var names []string
		for _, tool := range (Menu{Files: files}).Tools() {
			names = append(names, tool.Name)
		}
		if slices.Contains(names, "upload") != (files != nil) || slices.Contains(names, "done") || !slices.Contains(names, "close_tab") {
			t.Errorf("with the files %q, the tools are %q", files, names)
		}
	}
}

func TestAToolsSchemaAndItsParserAgree(t *testing.T) {
	menu, screen := Menu{Files: []string{"cv.pdf"}}, Screen{Size: image.Pt(1280, 720)}
	schemas := map[string]*DataSchema{}
	for _, tool := range menu.Tools() {
		schema, err := LoadDataSchema(tool.Schema)
		if err != nil {
			t.Fatalf("%s: %v", tool.Name, err)
		}
		schemas[tool.Name] = schema
	}
	for call, want := range map[string]Action{
		`click {"x":1,"y":2}`:                   Click{Point: Point{1, 2}, Button: "left", Count: 1, Effect: NoEffect},
		`type {"text":"hi"}`:                    Type{Text: "hi", Effect: NoEffect},
		`upload {"x":1,"y":2,"file":"cv.pdf"}`:  Upload{Point{1, 2}, Naming{}, "cv.pdf"},
		`back {}`:                               Back{},
		`hover {"on":"File"}`:                   Hover{Naming: Naming{On: "File", Unplaced: true}},
		`click {"x":1,"y":2,"count":4}`:         nil,
		`click {"x":1,"y":2,"selector":"#buy"}`: nil,
		`upload {"x":1,"y":2,"file":"other"}`:   nil,
	} {
		name, arguments, _ := strings.Cut(call, " ")
		got, err := menu.ParseCall(name, json.RawMessage(arguments), screen)
		_, invalid := schemas[name].Check(json.RawMessage(arguments))
		if !reflect.DeepEqual(got, want) || (invalid == nil) != (want != nil) {
			t.Errorf("%s: parsed as %#v (%v), and the schema says %v", call, got, err, invalid)
		}
	}
}
