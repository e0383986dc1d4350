package settings

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/fovea-agent/fovea/agent/textfile"
)

// parseYAML reads the keys of fovea.yaml in order. A list becomes comma text, as a flag takes it.
func parseYAML(text string) ([]entry, error) {
	roots, err := textfile.YAML(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not valid YAML (%w); write one setting a line, such as max-steps: 20", yamlFile, err)
	}
	var entries []entry
	for _, root := range roots {
		more, err := mappingEntries(root)
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	return entries, nil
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
