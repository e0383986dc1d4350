package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/history"
)

// CallerName is the model's name that stands for a Caller.
const CallerName = history.Caller

// mostCommands is a Caller's default for Config.MaxActions.
const mostCommands = 100

// Caller is a program that answers in place of a model. Unlike a model, it remembers what it was
// told, and hears of the page's errors. Several Sessions may ask it at once.
type Caller interface {
	// Ask returns nil once the Request has taken a reply.
	Ask(ctx context.Context, request Request) error
}

// ErrUnanswered is the reason that tasks give for stopping, if it is the cause of their context's end.
var ErrUnanswered = errors.New("the caller gave no answer")

// RequestKind is what a Caller is asked for.
type RequestKind string

// A decision is the next actions, and a check is any question about the screen.
const (
	DecisionRequest RequestKind = "decision"
	CheckRequest    RequestKind = "check"
)

// Request is one question to a Caller. Its texts are inert, and hold no secrets.
type Request struct {
	Kind RequestKind
	// Instructions are the same in many Requests, and Task in all those of a task. Continues is set after its first.
	Instructions, Task string
	Continues          bool
	// News is what has happened since the last Request.
	News string
	// Pictures are captioned, and the last is the screen.
	Pictures []model.Part
	// Take is given the parts of a reply. After an error, which is worded for the Caller, nothing has changed.
	Take func(reply []string) error
}

// WithCaller returns a Config under which a Caller is asked in place of a model.
func WithCaller(c Config, caller Caller) Config {
	c.caller, c.MaxActions = caller, cmp.Or(c.MaxActions, mostCommands)
	return c
}

// askCaller counts as a call that costs nothing.
func (s *Session) askCaller(ctx context.Context, asked *modelBinding, request Request, step *history.Step) error {
	// The date is told once.
	request.Task, request.News = strings.Replace(request.Task, s.today(), "", 1), strings.Replace(request.News, s.today(), "", 1)
	request.Instructions, request.News = request.Instructions+"\n"+s.today(), s.tellCaller()+request.News
	_, err := s.pay(ctx, 0, step, func() (model.Reply, error) { return model.Reply{Calls: 1}, asked.caller.Ask(ctx, request) })
	return err
}

func (r *run) askCallerForActions(ctx context.Context, asked *modelBinding, offered offer, screen action.Screen, d *Decision) error {
	pictures, err := r.newPictures(d.view)
	if err != nil {
		return err
	}
	news := r.describeNotices() + r.describeTabs() + "\n" + r.whereabouts + "\n" + r.describeTurnsLeft()
	return r.askCaller(ctx, asked, Request{
		Kind: DecisionRequest, Instructions: offered.instructions, Task: r.describeTask(), Continues: r.modelTurns > 1, News: news, Pictures: pictures,
		Take: func(reply []string) error {
			said, err := offered.menu.ParseCommands(reply, screen)
			if err == nil {
				expectWhatWasSeen(said.Actions)
				r.adopt(d, said, "")
			}
			return err
		},
	}, &d.Step)
}

// expectWhatWasSeen has a done expect the words that are waited for just before it.
func expectWhatWasSeen(actions []action.Action) {
	for i := 1; i < len(actions); i++ {
		wait, _ := actions[i-1].(action.Wait)
		if done, ends := actions[i].(action.Done); ends && done.Expect == "" && !wait.Gone {
			done.Expect = wait.Text
			actions[i] = done
		}
	}
}

func (s *Session) askCallerQuestion(ctx context.Context, asked *modelBinding, q model.Question, step *history.Step,
	read func(reply string) (summary string, usable bool),
) (summary string, err error) {
	instructions, isVerdict := q.Instructions, q.SchemaName == verdictName
	if !isVerdict {
		instructions += "The reply's JSON schema, of which you may leave out what is empty: " + string(q.Schema)
	}
	err = s.askCaller(ctx, asked, Request{
		Kind: CheckRequest, Instructions: instructions, Task: q.Stable[0], News: q.Tail[0].Text, Pictures: q.Tail[1:],
		Take: func(reply []string) (err error) {
			text := strings.TrimSpace(strings.Join(reply, " "))
			if isVerdict && !strings.HasPrefix(text, "{") {
				if text, err = verdictSaid(text); err != nil {
					return err
				}
			}
			var usable bool
			if summary, usable = read(text); !usable {
				return fmt.Errorf("that is no %s; give one JSON object in this schema: %s", q.SchemaName, q.Schema)
			}
			return nil
		},
	}, step)
	return summary, err
}

var errNoVerdict = errors.New(`this request is a check; reply like: yes 40,200,300,30 "Order placed", or: no "what shows instead"`)

// verdictSaid returns the JSON of a short verdict, such as `yes 40,200,300,30 "Blue mug" absent "Red mug"`.
func verdictSaid(text string) (string, error) {
	commands, err := action.SplitCommands(text)
	words := slices.Concat(commands...)
	if err != nil || len(words) == 0 || !words[0].Is("yes", "no", "scroll") {
		return "", cmp.Or(err, errNoVerdict)
	}
	said := verdictReply{Holds: new(words[0].Is("yes"))}
	quotations := &said.Words
	for _, word := range words[1:] {
		box, isBox := word.Box()
		_, isDirection := directions[word.Text]
		switch {
		case isBox:
			said.Evidence = append(said.Evidence, box)
		case word.IsQuoted:
			*quotations = append(*quotations, word.Text)
		case word.Is("absent"):
			quotations = &said.Absent
		case word.Is("look"):
			said.Look = true
		case isDirection && words[0].Is("scroll"):
			said.Scroll = word.Text
		default:
			return "", errNoVerdict
		}
	}
	if words[0].Is("scroll") && said.Scroll == "" {
		return "", errors.New("say which way to scroll: down, up, right or left")
	}
	if said.Observed = "The caller saw that it holds."; !*said.Holds {
		said.Observed, said.Words = cmp.Or(strings.Join(said.Words, " "), "The caller did not see that it holds."), nil
	}
	reply, err := json.Marshal(said)
	return string(reply), err
}
