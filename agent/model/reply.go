package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// outcome is what one attempt brought.
type outcome struct {
	// answered is true if the model ran, whether or not its answer can be used.
	answered        bool
	text, reasoning string
	usage           *wireUsage
}

// wireReply is the body of a 200 from either API. Their fields do not clash.
type wireReply struct {
	Error *wireError
	Usage *wireUsage

	Status     string
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Output     []outputItem

	Choices []choice
}

type outputItem struct {
	Type, Phase, Status string
	Content, Summary    []replyPart
}

type replyPart struct {
	Type, Text, Refusal string
}

type choice struct {
	FinishReason string `json:"finish_reason"`
	Error        *wireError
	Message      struct {
		Content          chatContent
		Refusal          string
		Reasoning        string
		ReasoningContent string `json:"reasoning_content"`
	}
}

// chatContent is a string, which some servers send as a list of parts.
type chatContent string

func (c *chatContent) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []replyPart
	err := json.Unmarshal(data, &parts)
	*c = chatContent(joinText(parts, "text", ""))
	return err
}

func joinText(parts []replyPart, kind, separator string) string {
	var texts []string
	for _, part := range parts {
		if part.Type == kind {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, separator)
}

func decode(response httpResponse) (outcome, *failure) {
	if response.status >= http.StatusMultipleChoices {
		return outcome{}, statusFailure(response)
	}
	var reply wireReply
	err := json.Unmarshal(response.body, &reply)
	if err == nil && reply.Error != nil {
		return outcome{usage: reply.Usage}, reply.Error.insideSuccess()
	}
	if err != nil || (reply.Output == nil && reply.Choices == nil && reply.Status != "incomplete") {
		return outcome{}, &failure{kind: Unreachable, transient: true, message: "the body is not a model's reply"}
	}

	read := reply.readOutput
	if reply.Choices != nil {
		read = reply.readChoices
	}
	texts, thoughts, failed := read()
	result := outcome{answered: failed == nil || !failed.transient, reasoning: thoughts, usage: reply.Usage}
	if failed == nil {
		result.text, failed = soleAnswer(texts)
	}
	return result, failed
}

// readOutput returns the final messages of a Responses reply.
func (r wireReply) readOutput() (texts []string, thoughts string, failed *failure) {
	switch {
	case r.Incomplete.Reason == "content_filter":
		return nil, "", &failure{kind: Refused, message: "the content filter stopped it"}
	case r.Status == "incomplete":
		return nil, "", &failure{kind: CutOff}
	case r.Status != "" && r.Status != "completed":
		return nil, "", &failure{kind: Unreachable, transient: true, message: "the reply has status " + r.Status}
	}
	var summaries []replyPart
	for _, item := range r.Output {
		summaries = append(summaries, item.Summary...)
		if item.Type != "message" || item.Phase == "commentary" {
			continue
		}
		if item.Status == "incomplete" {
			return nil, "", &failure{kind: CutOff}
		}
		if i := slices.IndexFunc(item.Content, func(p replyPart) bool { return p.Type == "refusal" }); i >= 0 {
			return nil, "", &failure{kind: Refused, message: item.Content[i].Refusal}
		}
		texts = append(texts, joinText(item.Content, "output_text", ""))
	}
	return texts, joinText(summaries, "summary_text", "\n\n"), nil
}

// readChoices returns the messages of a Chat reply.
func (r wireReply) readChoices() (texts []string, thoughts string, failed *failure) {
	for _, c := range r.Choices {
		switch {
		case c.Error != nil:
			return nil, "", c.Error.insideSuccess()
		case c.FinishReason == "error":
			return nil, "", &failure{kind: Unreachable, transient: true, message: "the reply broke off with an error"}
		case c.Message.Refusal != "":
			return nil, "", &failure{kind: Refused, message: c.Message.Refusal}
		case strings.HasPrefix(c.FinishReason, "content_filter"):
			return nil, "", &failure{kind: Refused, message: "the content filter stopped it"}
		case c.FinishReason == "length":
			return nil, "", &failure{kind: CutOff}
		}
		texts = append(texts, string(c.Message.Content))
		thoughts = cmp.Or(c.Message.Reasoning, c.Message.ReasoningContent)
	}
	return texts, thoughts, nil
}

// soleAnswer returns the one answer that texts hold, however often they repeat it.
func soleAnswer(texts []string) (string, *failure) {
	var answers []string
	for _, text := range texts {
		answers = append(answers, answersIn(text)...)
	}
	switch {
	case len(answers) == 0:
		return "", &failure{kind: Empty}
	case len(slices.CompactFunc(answers, sameJSON)) > 1:
		return "", &failure{kind: Ambiguous}
	}
	return answers[0], nil
}

// answersIn takes the JSON objects out of the prose, code fence or thinking that a model
// without an enforced schema puts around them. If any object is broken, the text stays whole
// for the caller to reject: a piece of an answer must never pass for an answer.
func answersIn(text string) []string {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") {
		if _, after, thought := strings.Cut(text, "</think>"); thought {
			text = strings.TrimSpace(after)
		}
	}
	if text == "" {
		return nil
	}
	if json.Valid([]byte(text)) || strings.HasPrefix(text, "<think>") {
		return []string{text}
	}
	var objects []string
	for rest := text; ; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		rest = rest[start:]
		var object json.RawMessage
		if json.NewDecoder(strings.NewReader(rest)).Decode(&object) != nil {
			return []string{text}
		}
		objects, rest = append(objects, string(object)), rest[len(object):]
	}
	if objects == nil {
		return []string{text}
	}
	return objects
}

func sameJSON(a, b string) bool {
	var x, y bytes.Buffer
	return a == b || json.Compact(&x, []byte(a)) == nil && json.Compact(&y, []byte(b)) == nil && bytes.Equal(x.Bytes(), y.Bytes())
}
