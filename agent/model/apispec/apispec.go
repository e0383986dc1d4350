// Package apispec checks request bodies against OpenAI's published OpenAPI description,
// for tests.
//
// It is for fovea's own tests: no promise to other programs, and no part of the binary.
package apispec

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/fovea-agent/fovea/agent/model/modeltest"
	"github.com/fovea-agent/fovea/browser/sitetest"
)

// Check fails the test if the description does not allow the request, or does not declare one
// of its top-level fields. It skips the test if the description is not in ../shared/data,
// beside the repository.
func Check(t testing.TB, request modeltest.Request) {
	t.Helper()
	err := Validate(request)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("no API description:", err)
	}
	if err != nil {
		t.Errorf("the request to %s breaks the API description: %.3000v", request.Path, err)
	}
}

// Validate is Check as an error, which wraps fs.ErrNotExist if the description is missing.
func Validate(request modeltest.Request) error {
	spec, err := load()
	if err != nil {
		return err
	}
	body, err := jsonschema.UnmarshalJSON(bytes.NewReader(request.Body))
	if err != nil {
		return err
	}
	if request.Chat {
		return spec.chat.Validate(body)
	}
	return spec.responses.Validate(body)
}

type description struct {
	responses, chat *jsonschema.Schema
}

var load = sync.OnceValues(func() (description, error) {
	repository, err := sitetest.Repository()
	if err != nil {
		return description{}, err
	}
	data, err := os.ReadFile(filepath.Join(repository, "../shared/data/openai-openapi.json"))
	if err != nil {
		return description{}, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return description{}, err
	}
	amend(document)
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("mem:///openai.json", document); err != nil {
		return description{}, err
	}
	responses, responsesErr := compileClosed(compiler, "CreateResponse")
	chat, chatErr := compileClosed(compiler, "CreateChatCompletionRequest")
	return description{responses, chat}, errors.Join(responsesErr, chatErr)
})

// compileClosed also forbids undeclared fields, as the real API does.
func compileClosed(compiler *jsonschema.Compiler, name string) (*jsonschema.Schema, error) {
	url := fmt.Sprintf("mem:///%s.json", name)
	closed := map[string]any{"$ref": "mem:///openai.json#/components/schemas/" + name, "unevaluatedProperties": false}
	if err := compiler.AddResource(url, closed); err != nil {
		return nil, err
	}
	return compiler.Compile(url)
}

// amend makes the description a JSON schema that agrees with the SDK.
func amend(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			amend(child)
		}
	case map[string]any:
		// Its oneOf branches overlap, so that a plain message matches two.
		if branches, ok := node["oneOf"]; ok {
			node["anyOf"] = branches
			delete(node, "oneOf")
		}
		// These are booleans only in older drafts.
		for _, keyword := range []string{"exclusiveMinimum", "$recursiveAnchor"} {
			if _, old := node[keyword].(bool); old {
				delete(node, keyword)
			}
		}
		// The SDK is newer, and has detail "original" for Chat too.
		if values, ok := node["enum"].([]any); ok && fmt.Sprint(values) == "[auto low high]" {
			node["enum"] = append(values, "original")
		}
		for _, child := range node {
			amend(child)
		}
	}
}
