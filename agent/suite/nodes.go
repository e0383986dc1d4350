package suite

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/browser/guard"
)

const (
	// mostRead bounds what aliases may make of a file, in bytes of text and nodeWeight a node.
	mostRead   = 8 * textfile.MaxFileBytes
	nodeWeight = 16
	longestKey = 60
)

// field is a value in a test file, with the key that it stands under.
type field struct {
	key  string
	line int
	node *yaml.Node
}

// reader walks a file's nodes. It keeps the first mistake, and reads nothing after it.
type reader struct {
	path string
	read int
	err  error
}

func (r *reader) fail(at field, format string, args ...any) {
	if r.err == nil {
		r.err = mistakeAt(r.path, at.line, guard.Line(at.key, longestKey), fmt.Errorf(format, args...))
	}
}

// open returns the node of a field, past any alias, or nil once there is a mistake.
func (r *reader) open(f field) *yaml.Node {
	node := f.node
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if r.read += len(node.Value) + nodeWeight*(1+len(node.Content)); r.read > mostRead {
		r.fail(f, "with its aliases written out, the file is too large; split it")
	}
	if r.err != nil {
		return nil
	}
	return node
}

func isBlank(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && strings.TrimSpace(node.Value) == ""
}

// value returns a scalar as it was written, so that no, 007 and 1.10 stay text.
func (r *reader) value(f field) string {
	switch node := r.open(f); {
	case node == nil:
	case node.Kind != yaml.ScalarNode:
		r.fail(f, "this must be text; put it in quotes if it starts with { or [, or holds a colon")
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		r.fail(f, "YAML drops a first word that starts with !; put the text in quotes")
	case node.Style == 0 && len(node.LineComment) > 1 && node.LineComment[1] != ' ':
		r.fail(f, "the # may start a comment or belong to the text; put the text in quotes")
	case strings.ContainsRune(node.Value, utf8.RuneError):
		r.fail(f, "the text is not valid UTF-8; save the file as UTF-8")
	default:
		return node.Value
	}
	return ""
}

// text is value for what may not be empty.
func (r *reader) text(f field) string {
	text := strings.TrimSpace(r.value(f))
	if text == "" {
		r.fail(f, "this is empty; write it, or remove the line")
	}
	return text
}

// items returns the items of a list. A single value counts as a list of one.
func (r *reader) items(f field) []field {
	node := r.open(f)
	switch {
	case node == nil, isBlank(node):
		return nil
	case node.Kind == yaml.ScalarNode:
		return []field{f}
	case node.Kind != yaml.SequenceNode:
		r.fail(f, "this must be a list; start each item with a dash and a space")
		return nil
	}
	items := make([]field, len(node.Content))
	for i, item := range node.Content {
		items[i] = field{f.key, item.Line, item}
	}
	return items
}

// fields returns the entries of a mapping, in order. example shows one to whoever wrote something
// else. If any keys are given, no other is accepted.
func (r *reader) fields(f field, example string, keys ...string) []field {
	node := r.open(f)
	if node == nil || isBlank(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		r.fail(f, "write a key, a colon, a space and a value here, such as %s", example)
		return nil
	}
	var fields []field
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		entry := field{pair[0].Value, pair[0].Line, pair[1]}
		if first, repeated := lines[entry.key]; repeated {
			r.fail(entry, "line %d has this key too; keep one, or start a new item with a dash", first)
		} else if len(keys) > 0 && !slices.Contains(keys, entry.key) {
			r.fail(entry, "no such key; %s", suggest(entry.key, keys, "%s"))
		}
		if r.err != nil {
			return nil
		}
		lines[entry.key] = entry.line
		fields = append(fields, entry)
	}
	return fields
}

// suggest names what was probably meant, and every choice, each written by format.
func suggest(misspelt string, names []string, format string) string {
	choices := make([]string, len(names))
	for i, name := range names {
		choices[i] = fmt.Sprintf(format, name)
	}
	all := "there can be " + strings.Join(choices, ", ")
	if meant := textfile.Closest(misspelt, names); meant != "" {
		return "did you mean " + fmt.Sprintf(format, meant) + "? Here " + all
	}
	return "here " + all
}
