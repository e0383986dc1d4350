package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/browser/action"
	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/cmd/fovea/internal/caller"
)

//go:embed help/answer.txt
var answerHelp string

// callerCommands are those that take --model caller.
var callerCommands = []string{"run", "replay", "test", "explore", "fill"}

func takesCaller(command *cobra.Command) bool { return slices.Contains(callerCommands, command.Name()) }

func (a *app) answerCommand() *cobra.Command {
	return a.wire(&cobra.Command{
		Use:   "answer ID REPLY...",
		Short: "Answer a request of --model caller",
		Long:  answerHelp + action.Menu{Caller: true, Repeats: true, Files: []string{"the name of a --file"}}.Guide(),
		Example: `  fovea answer k3fab-1 'type "Ann" into "Name"' 'click 624,117 submit'
  fovea answer k3fab-2 '{"actions":[{"type":"done","success":true,"answer":"Saved"}]}'
  fovea answer k3fab-3 - < reply.txt`,
		Args: takes(cobra.MinimumNArgs(2), "give a request's ID and the reply, such as: fovea answer k3fab-1 'click 624,117'"),
	}, a.answer)
}

func (a *app) answer(ctx context.Context, _ agent.Config, args []string) (outcome, error) {
	job, err := caller.Find(args[0])
	if err != nil {
		return nil, err
	}
	a.asJSON = job.JSON
	reply := args[1:]
	if slices.Equal(reply, []string{"-"}) {
		if reply[0], err = textfile.Decode(os.Stdin, "the reply"); err != nil {
			return nil, agent.BadInput(err)
		}
	}
	if err := job.Answer(ctx, args[0], reply); err != nil {
		return nil, err
	}
	return follow(ctx, job, false)
}

// withCaller is the body of a command under --model caller: in the first process it starts a job, and in that it does the work.
func (a *app) withCaller(command *cobra.Command, do work) work {
	return func(ctx context.Context, config agent.Config, args []string) (outcome, error) {
		switch {
		case !takesCaller(command):
			return nil, usageError(command, "--model %s is for %s; give --model a real one here", remote.CallerName, strings.Join(callerCommands, ", "))
		case config.Frozen:
			return do(ctx, config, args)
		case a.server == nil:
			job, err := caller.Start(os.Args[1:])
			if err != nil {
				return nil, err
			}
			return follow(ctx, job, false)
		}
		dir, err := os.Getwd()
		if err != nil {
			return nil, err
		}
		summary := caller.Summary{Command: command.Name(), Folder: dir, JSON: a.printsJSON()}
		// Secrets with no host cannot be taken out of the arguments yet. The command binds or refuses them itself.
		if secrets, err := guard.NewSecrets(config.Secrets, config.URL); err == nil {
			summary.Command += " " + secrets.Redact(strings.Join(args, " "))
		}
		if ctx, err = a.server.Open(ctx, summary, cmp.Or(config.Model.Timeout, caller.DefaultIdle)); err != nil {
			return nil, err
		}
		a.display.Terse = true // Its caller pays for each word, and knows what it has done.
		a.stopped = ctx.Err
		return do(ctx, remote.WithCaller(config, a.server), args)
	}
}

// follow waits for a job's next request or its ending. Ctrl-C stops the job. whole repeats what the caller has been told before.
func follow(ctx context.Context, job *caller.Job, whole bool) (outcome, error) {
	state, err := job.Await(ctx, os.Stderr)
	if err != nil && ctx.Err() != nil {
		if err = job.Stop(); err == nil {
			state, err = job.Await(context.WithoutCancel(ctx), os.Stderr)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case state.Ending != nil:
		return endedOutcome{*state.Ending}, nil
	}
	waiting := waitingOutcome{Status: "waiting", Request: state.Request.ID, Kind: state.Request.Kind, Text: state.Request.Text}
	if whole {
		waiting.Text = state.Request.Whole
	}
	for _, picture := range state.Request.Pictures {
		waiting.Pictures, waiting.Captions = append(waiting.Pictures, picture.Path), append(waiting.Captions, picture.Caption)
	}
	return waiting, nil
}

type waitingOutcome struct {
	Status   string             `json:"status"`
	Request  string             `json:"request"`
	Kind     remote.RequestKind `json:"kind"`
	Text     string             `json:"text"`
	Pictures []string           `json:"pictures"`
	Captions []string           `json:"captions"`
}

func (w waitingOutcome) succeeded() bool { return false }
func (w waitingOutcome) exitCode() int   { return exitWaiting }

func (w waitingOutcome) text() string {
	lines := []string{w.Text}
	for i, path := range w.Pictures {
		lines = append(lines, w.Captions[i]+" "+path)
	}
	return guard.Inert(fmt.Sprintf("%s\nWaiting for a %s: fovea answer %s ...\n", strings.Join(lines, "\n"), w.Kind, w.Request))
}

// endedOutcome is the outcome of a job's own command.
type endedOutcome struct{ caller.Ending }

func (e endedOutcome) succeeded() bool              { return e.Code == exitSuccess }
func (e endedOutcome) exitCode() int                { return e.Code }
func (e endedOutcome) text() string                 { return e.Text }
func (e endedOutcome) MarshalJSON() ([]byte, error) { return e.JSON.MarshalJSON() }

// leaveEnding keeps a job's outcome for whoever follows it.
func (a *app) leaveEnding(code int) error {
	var object bytes.Buffer
	err := printOutcome(&object, a.outcome, true)
	return errors.Join(err, a.server.Close(caller.Ending{Code: code, Text: a.outcome.text(), JSON: json.RawMessage(object.Bytes())}))
}
