package engine

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"image"
	"strings"

	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

const (
	verdictName     = "verdict"
	verdictAttempts = 3
	mostPhrases     = 40
)

//go:embed prompts/verdict.json
var verdictSchema json.RawMessage

// pageSchema is a verdict that may ask for a scroll.
var pageSchema = json.RawMessage(strings.NewReplacer(`"required":["observed",`, `"required":["scroll","observed",`,
	`{"observed":`, `{"scroll":{"type":"string","enum":["no","down","up","right","left"]},"observed":`).Replace(string(verdictSchema)))

const pagePrompt = "page.txt"

var directions = map[string]image.Point{"down": {Y: 1}, "up": {Y: -1}, "right": {X: 1}, "left": {X: -1}}

// Verdict is the answer to a yes or no question about a screen.
type Verdict struct {
	Holds    bool
	Observed string
	// Evidence are the regions of the screen that it rests on.
	Evidence []image.Rectangle
	// Look is set for a statement about appearance. Words are those that it rests on, and Absent those that must not show.
	Look          bool
	Words, Absent []string
	// Beyond is the direction in which the screen cuts off what CheckPage needs to see.
	Beyond image.Point
}

type verdictReply struct {
	Observed string       `json:"observed"`
	Holds    *bool        `json:"holds"`
	Evidence []action.Box `json:"evidence"`
	Look     bool         `json:"look"`
	Words    []string     `json:"words"`
	Absent   []string     `json:"absent"`
	Scroll   string       `json:"scroll"`
}

// Check has the model judge a statement about the current screen, and about any message that
// came and went before it. It is recorded as a step. No usable answer is a verdict that does not hold.
// The pictures are shown before the screen.
func (s *Session) Check(ctx context.Context, statement string, pictures ...Picture) (Verdict, error) {
	return s.check(ctx, "check.txt", statement, pictures)
}

// CheckPage is Check for a caller that seeks the Absent words on all of the page, and scrolls to what lies Beyond.
func (s *Session) CheckPage(ctx context.Context, statement string, pictures ...Picture) (Verdict, error) {
	return s.check(ctx, pagePrompt, statement, pictures)
}

func (s *Session) check(ctx context.Context, prompt, statement string, pictures []Picture) (Verdict, error) {
	judge, err := s.modelFor(ctx, false)
	if err != nil {
		return Verdict{}, err
	}
	step := s.newStep(s.secrets.RedactOwn(statement), judge.name)
	verdict, err := s.judge(ctx, judge, prompt, "Statement: "+s.redact(statement), &step, pictures...)
	if err != nil {
		return verdict, err
	}
	return verdict, s.recordVerdict(step, verdict)
}

// RecordCheck records, as a step, a verdict on the current screen that needed no model.
func (s *Session) RecordCheck(statement string, verdict Verdict) error {
	return s.recordVerdict(s.newStep(s.secrets.RedactOwn(statement), history.Replayed), verdict)
}

func (s *Session) recordVerdict(step history.Step, verdict Verdict) error {
	s.submits.refused = ""
	step.Rationale, step.Acts = verdict.Observed, []history.Act{history.Check(verdict.Holds, verdict.Evidence)}
	return s.record(step)
}

// phrases tidies a model's quotations, and leaves out the empty ones.
func (s *Session) phrases(texts []string) (all []string) {
	for _, text := range texts[:min(len(texts), mostPhrases)] {
		if text = strings.Join(strings.Fields(s.line(text, longestRationale)), " "); text != "" {
			all = append(all, text)
		}
	}
	return all
}

// judge puts a claim about the current screen to a model, in a request that knows nothing else.
func (s *Session) judge(ctx context.Context, judge *modelBinding, prompt, claim string, step *history.Step, pictures ...Picture) (Verdict, error) {
	s.config.OnProgress("checking the screen")
	var verdict Verdict
	schema := verdictSchema
	if prompt == pagePrompt {
		schema = pageSchema
	}
	instructions := judge.render(prompt)
	if judge.caller != nil {
		instructions = judge.render("caller-check.txt")
	}
	observed, err := s.query(ctx, judge, Query{
		Instructions: instructions, Text: claim, Pictures: pictures, Name: verdictName, Schema: schema, Attempts: verdictAttempts,
		Read: func(reply []byte, locate Locate) (string, bool) {
			var said verdictReply
			if json.Unmarshal(reply, &said) != nil || said.Holds == nil {
				return "", false
			}
			verdict = Verdict{Holds: *said.Holds, Evidence: locate.All(said.Evidence), Look: said.Look, Words: s.phrases(said.Words), Absent: s.phrases(said.Absent)}
			verdict.Beyond = directions[said.Scroll]
			return said.Observed, true
		},
	}, step)
	if errors.Is(err, ErrNoAnswer) {
		return Verdict{Observed: "the model gave no usable verdict"}, nil
	}
	verdict.Observed = observed
	return verdict, err
}
