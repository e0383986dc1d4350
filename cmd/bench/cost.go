package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/fovea-agent/fovea/cmd/bench/tokens"
	"github.com/fovea-agent/fovea/testdata/tasks"
)

// costTasks need only what both tools have. They are a look-up behind a cookie banner, a form, lists
// that search, a map to pan, and a booking with a calendar, a slider and a list to order.
var costTasks = []string{"trending", "react", "select2", "leaflet", "booking"}

// Both tools get the same limits, wide enough for a slow model.
const (
	costTurns     = 50
	costCallLimit = 5 * time.Minute
	costTaskLimit = time.Hour
)

type costOptions struct {
	tool, baseURL, model, family, coords string
	unwrap                               bool
}

// cost has a real model do tasks through fovea or Midscene, and prints what each took of it.
func (b *bench) cost(ctx context.Context, args []string) error {
	var o costOptions
	flags := flag.NewFlagSet("bench cost [FLAG...] [TASK...]", flag.ExitOnError)
	flags.StringVar(&o.tool, "tool", "fovea", "fovea or midscene")
	flags.StringVar(&o.baseURL, "base-url", "", "an OpenAI-compatible endpoint, which is sent $OPENAI_API_KEY")
	flags.StringVar(&o.model, "model", "", "a vision model")
	flags.StringVar(&o.family, "family", midsceneFamily, "Midscene's model family; the default points in pixels, and suits GPT and Claude")
	flags.StringVar(&o.coords, "coords", foveaCoords, "how the model points, for fovea")
	flags.BoolVar(&o.unwrap, "unwrap", false, `pass an answer of the form {"text": "..."} on as that text, for an endpoint that gives only JSON`)
	_ = flags.Parse(args) // It exits on an error.
	if o.baseURL == "" || o.model == "" || (o.tool != "fovea" && o.tool != "midscene") {
		return errors.New("give -base-url and -model, and fovea or midscene as -tool")
	}
	names := flags.Args()
	if len(names) == 0 {
		names = costTasks
	}
	box, err := b.openToolbox(ctx)
	if err != nil {
		return err
	}
	var all tokens.Spending
	right := 0
	header("Task, by "+o.tool, "Result", "Model calls", "Input tokens", "Uncached", "Output tokens")
	for _, name := range names {
		done, err := box.spend(ctx, o, name)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		verdict := "wrong"
		if done.fault == nil {
			verdict, right = "right", right+1
		} else {
			fmt.Fprintf(os.Stderr, "%s: %v\n", name, done.fault)
		}
		printSpending(name, verdict, done.spent)
		all = all.Plus(done.spent)
	}
	printSpending("All", fmt.Sprintf("%d of %d", right, len(names)), all)
	return nil
}

func printSpending(name, verdict string, s tokens.Spending) {
	row(name, verdict, strconv.Itoa(s.Calls), strconv.Itoa(s.Input), strconv.Itoa(s.Uncached), strconv.Itoa(s.Output))
}

type costedTask struct {
	spent tokens.Spending
	// fault is what the task's judge found wrong.
	fault error
}

func (t toolbox) spend(ctx context.Context, o costOptions, name string) (costedTask, error) {
	ctx, cancel := context.WithTimeout(ctx, costTaskLimit)
	defer cancel()
	task, err := tasks.Start(name)
	if err != nil {
		return costedTask{}, err
	}
	defer task.Close()
	dir, err := os.MkdirTemp("", "fb")
	if err != nil {
		return costedTask{}, err
	}
	defer os.RemoveAll(dir)
	proxy := tokens.Proxy{BaseURL: o.baseURL, Key: os.Getenv("OPENAI_API_KEY"), Unwrap: o.unwrap}
	endpoint := proxy.Serve(ctx)
	defer endpoint.Close()

	j := t.job(dir, task.Text, task.URL)
	j.BaseURL, j.Model = endpoint.URL, o.model
	result, _, runErr := runTool(t.patient(ctx, o, j))
	spent, err := proxy.Total()
	return costedTask{spent, task.Judge(result)}, errors.Join(runErr, err)
}

// patient is the chosen tool at its default settings, but for its limits.
func (t toolbox) patient(ctx context.Context, o costOptions, j peerJob) *exec.Cmd {
	if o.tool == "fovea" {
		return t.fovea(ctx, j, o.coords, "run", j.Task, "--max-steps", strconv.Itoa(costTurns),
			"--model-timeout", costCallLimit.String(), "--timeout", costTaskLimit.String())
	}
	command := t.midscene(ctx, j, o.family)
	command.Env = append(command.Env,
		fmt.Sprint("MIDSCENE_REPLANNING_CYCLE_LIMIT=", costTurns), fmt.Sprint("MIDSCENE_MODEL_TIMEOUT=", costCallLimit.Milliseconds()))
	return command
}
