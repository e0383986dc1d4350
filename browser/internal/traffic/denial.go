package traffic

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Denial is what the body of an answer has against its status.
type Denial int

const (
	// denied plainly says no. troubled tells of a fault, or of a batch that was taken in part, so
	// something may have been stored.
	denied Denial = iota + 1
	troubled
)

var (
	saysError = regexp.MustCompile(`(?i)(^|[_:.-])(err|error|fail|failed|failure)$|^(rejected|denied|invalid|forbidden|unauthorized|nok|ko)$`)
	errorText = regexp.MustCompile(`(?i)^"?(err|error|fail|failed|failure)("?$|[:!])`)
	saysFault = regexp.MustCompile(`(?i)internal[ _]?(server[ _]?)?error|timed? ?out|-32603`)

	flagKeys    = []string{"ok", "success", "succeeded", "successful", "issuccess", "saved"}
	stateKeys   = []string{"status", "result", "type", "event", "code", "statuscode"}
	errorKeys   = []string{"error", "errors", "err", "usererrors", "errormessage", "errorcode", "validationerrors"}
	messageKeys = []string{"message", "messages", "msg", "reason", "detail", "details", "description"}
	wrapperKeys = []string{"data", "result", "payload", "response", "body", "d"}
	batchKeys   = []string{"responses", "results"}
	idKeys      = []string{"id", "uuid"}
	// envelopeKeys are about the answer itself. Any other is a field of some record.
	envelopeKeys = slices.Concat(flagKeys, stateKeys, errorKeys, messageKeys, wrapperKeys, batchKeys, idKeys,
		[]string{"jsonrpc", "extensions", "headers", "meta", "timestamp", "requestid", "traceid", "ref", "field", "typename"})
)

// object is a JSON object whose keys have lost their case and punctuation.
type object map[string]json.RawMessage

func objectIn(text []byte) object {
	var raw map[string]json.RawMessage
	if json.Unmarshal(text, &raw) != nil {
		return nil
	}
	o := object{}
	for key, value := range raw {
		o[Essence(key)] = value
	}
	return o
}

func listIn(text []byte) (list []json.RawMessage) {
	_ = json.Unmarshal(text, &list) // What is no list has no items.
	return list
}

// textOf returns a JSON string's text, and any other value as it is written.
func textOf(value json.RawMessage) string {
	text := string(value)
	_ = json.Unmarshal(value, &text)
	return text
}

func isBlank(value string) bool {
	return slices.Contains([]string{"", "null", "false", "0", "[]", "{}", "none"}, strings.ToLower(strings.Join(strings.Fields(value), "")))
}

func (o object) has(keys []string, holds func(string) bool) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o[key] != nil && holds(textOf(o[key])) })
}

func (o object) fills(keys []string) bool {
	return o.has(keys, func(value string) bool { return !isBlank(value) })
}

func (o object) saysYes() bool {
	return o.has(flagKeys, func(flag string) bool { return flag == "true" }) ||
		o.has([]string{"status", "result"}, func(state string) bool { return strings.EqualFold(state, "ok") || strings.EqualFold(state, "success") })
}

// denialIn reads the answer to a write. It is strict only where that plainly says no.
func denialIn(answer []byte, sent content) Denial {
	answer = bytes.TrimSpace(answer)
	denial := sent.denialIn(answer, 0)
	if errorText.Match(answer) {
		denial = denied
	}
	if denial == denied && saysFault.Match(answer) {
		return troubled
	}
	return denial
}

// deepestAnswer is also the depth of a mutation's result, whose fields are the page's own choice.
const deepestAnswer = 4

func (c content) denialIn(answer []byte, depth int) Denial {
	if depth > deepestAnswer {
		return 0
	}
	if batch := listIn(answer); batch != nil {
		return c.denialOfAll(batch, depth)
	}
	o := objectIn(answer)
	if c.isGraphQL && depth <= 1 && o["payload"] == nil {
		if denial, hasData := c.denialInData(o); hasData {
			return denial
		}
	}
	hasFields := false
	for key, value := range o {
		if !slices.Contains(envelopeKeys, key) {
			hasFields = true
		} else if key != "id" && c.holds(key, textOf(value)) {
			delete(o, key) // What the page has sent itself is no verdict.
		}
	}
	explains, hasID := o.fills(messageKeys) || o.fills(errorKeys), o.fills(idKeys)
	isRecord := hasID && hasFields
	isNo := func(flag string) bool { return flag == "false" || flag == "0" }
	switch {
	case o.has([]string{"ok"}, isNo), o.has(flagKeys, isNo) && !isRecord && !o.saysYes():
		return denied
	case isRecord:
		return 0
	case o.saysYes() && !o.fills(batchKeys):
		return 0
	case o.has(errorKeys, isError), o.has(stateKeys, isErrorState) && (explains || (!hasID && !hasFields && depth < deepestAnswer)):
		return denied
	}
	for _, key := range batchKeys {
		if batch := listIn(o[key]); batch != nil {
			return c.denialOfAll(batch, depth)
		}
	}
	var denial Denial
	for _, key := range wrapperKeys {
		// A list in there is of records, and no batch.
		if bytes.HasPrefix(o[key], []byte("{")) {
			denial = max(denial, c.denialIn(o[key], depth+1))
		}
	}
	return denial
}

// denialInData reads GraphQL's data, if it has any. An error beside it counts only if it has left a
// whole mutation without a result.
func (c content) denialInData(o object) (_ Denial, hasData bool) {
	var results []json.RawMessage
	for name, result := range objectIn(o["data"]) {
		switch {
		case name == "typename":
		case string(result) == "null" && o.fills([]string{"errors"}):
			results = append(results, nil)
		default:
			results = append(results, result)
		}
	}
	return denialOf(results, func(result json.RawMessage) Denial {
		if len(result) == 0 {
			return denied
		}
		return c.denialIn(result, deepestAnswer)
	}), len(results) > 0
}

func (c content) denialOfAll(batch []json.RawMessage, depth int) Denial {
	return denialOf(batch, func(answer json.RawMessage) Denial { return c.denialIn(answer, depth+1) })
}

func denialOf(parts []json.RawMessage, read func(json.RawMessage) Denial) (whole Denial) {
	for i, part := range parts {
		denial := read(part)
		if i > 0 && denial != whole {
			return troubled
		}
		whole = denial
	}
	return whole
}

// holds reports whether it has a field of some name and value, at any depth.
func (c content) holds(key, value string) bool {
	for name, sent := range c.values {
		if sent == value && (name == key || strings.HasSuffix(name, "."+key)) {
			return true
		}
	}
	return false
}

// isError passes over the likes of {"code": 0, "message": ""} and {"name": []}.
func isError(value string) bool {
	o := objectIn([]byte(value))
	if code, hasCode := o["code"]; hasCode && textOf(code) == "0" {
		return false
	}
	for _, part := range o {
		if !isBlank(textOf(part)) {
			return true
		}
	}
	return o == nil && !isBlank(value)
}

func isErrorState(state string) bool {
	status, _ := strconv.Atoi(state)
	return saysError.MatchString(state) || (status >= 400 && status < 600)
}
