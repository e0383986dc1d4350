package settings

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// quotedInError matches the piece of the file that a YAML error repeats, which may be a password.
var quotedInError = regexp.MustCompile(` '[^']{2,}'`)

// parseYAML reads the keys of fovea.yaml in order. A list becomes comma text, as a flag takes it.
func parseYAML(text string) ([]entry, error) {
	// Text copied from a web page has no-break spaces, which YAML takes for letters.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	var entries []entry
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return entries, nil
		} else if err != nil {
			cause := quotedInError.ReplaceAllString(strings.TrimPrefix(err.Error(), "yaml: "), "")
			return nil, fmt.Errorf("%s is not valid YAML (%s); write one setting a line, such as max-steps: 20", yamlFile, cause)
		}
		more, err := mappingEntries(document.Content[0])
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
}

func mappingEntries(root *yaml.Node) ([]entry, error) {
	if root.Kind != yaml.MappingNode && root.ShortTag() != "!!null" {
		return nil, fmt.Errorf("%s, line %d: not a setting; write a key, a colon, a space and a value, such as max-steps: 20", yamlFile, root.Line)
	}
	var entries []entry
	for i := 0; i < len(root.Content); i += 2 {
		key, value := root.Content[i], root.Content[i+1]
		at := origin{file: yamlFile, line: key.Line, name: key.Value}
		items := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			items = value.Content
		}
		var texts []string
		for _, item := range items {
			if item.Kind == yaml.AliasNode {
				item = item.Alias
			}
			if item.Kind != yaml.ScalarNode {
				return nil, fmt.Errorf("%s: settings are not nested; give each its own line, such as max-steps: 20", at)
			}
			if item.ShortTag() != "!!null" {
				texts = append(texts, strings.TrimSpace(item.Value))
			}
		}
		entries = append(entries, entry{at, strings.Join(texts, ",")})
	}
	return entries, nil
}
