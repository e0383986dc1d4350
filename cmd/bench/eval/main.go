// Command eval scores a model, through the built fovea binary, on tasks that their sites judge.
// docs/evaluating.md is its manual.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/fovea-agent/fovea/agent/shard"
	"github.com/fovea-agent/fovea/cmd/bench/eval/miniwob"
	"github.com/fovea-agent/fovea/cmd/bench/eval/sites"
	"github.com/fovea-agent/fovea/cmd/bench/eval/trial"
	"github.com/fovea-agent/fovea/cmd/bench/eval/webarena"
)

const usage = `usage: eval miniwob FOLDER [FLAGS] [-- FOVEA FLAGS]
       eval sites [FLAGS] [-- FOVEA FLAGS]
       eval webarena FOLDER [FLAGS] [-- FOVEA FLAGS]
       eval score DIR
       eval serve gitea|django|dokuwiki`

// tasks is a suite that can be attempted.
type tasks interface {
	Names() []string
	Begin(ctx context.Context, name string) (trial.Trial, error)
	// Check proves, with no model, that a task is fit to be attempted.
	Check(ctx context.Context, name string) error
	Close() error
}

// options is a parsed command line.
type options struct {
	// words are the arguments before the first flag.
	words        []string
	fovea, out   string
	foveaFlags   []string
	only         []string
	shard        shard.Shard
	schedule     schedule
	seed, sample int
	// countAt is the endpoint whose requests are counted.
	countAt string
	check   bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, w io.Writer) error {
	o, err := parse(args)
	if err != nil {
		return err
	}
	is := func(command string, operands int) bool { return len(o.words) == 1+operands && o.words[0] == command }
	var all tasks
	switch {
	case is("score", 1):
		return score(w, o.words[1])
	case is("miniwob", 1):
		all, err = miniwob.Open(o.words[1], o.seed)
	case is("sites", 0):
		all, err = sites.Open()
	case is("webarena", 1):
		all, err = webarena.Open(ctx, o.words[1], o.sample, o.seed)
	case is("serve", 1):
		return serve(ctx, w, o.words[1])
	default:
		return errors.New(usage)
	}
	if err != nil {
		return err
	}
	return errors.Join(o.evaluate(ctx, w, all), all.Close())
}

func serve(ctx context.Context, w io.Writer, application string) error {
	all, err := sites.Open()
	if err != nil {
		return err
	}
	return errors.Join(all.Serve(ctx, w, application), all.Close())
}

func parse(args []string) (options, error) {
	var o options
	for len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		o.words, args = append(o.words, args[0]), args[1:]
	}
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		args, o.foveaFlags = args[:dashes], args[dashes+1:]
	}
	flags := flag.NewFlagSet("eval", flag.ContinueOnError)
	flags.Usage = func() {
		fmt.Fprintln(os.Stderr, usage)
		flags.PrintDefaults()
	}
	flags.StringVar(&o.fovea, "fovea", "bin/fovea", "the `binary` to run")
	flags.StringVar(&o.out, "out", "", "the `folder` for results and runs, which shards may share")
	flags.IntVar(&o.seed, "seed", 0, "chooses each MiniWoB++ task's instance, and the tasks of a -sample")
	flags.IntVar(&o.sample, "sample", 0, "draw `N` WebArena-Infinity tasks, two thirds of them hard")
	flags.IntVar(&o.schedule.parallel, "parallel", 1, "attempt `N` WebArena-Infinity tasks at once")
	flags.DurationVar(&o.schedule.stagger, "stagger", 0, "the least `time` between two starts")
	flags.StringVar(&o.countAt, "count-tokens", "", "use the endpoint at this base `URL`, and count each task's tokens on the way")
	flags.BoolVar(&o.check, "check", false, "prove the tasks with no model, in place of attempting them")
	flags.Func("only", "do only these comma-separated `names`", func(text string) error {
		o.only = append(o.only, strings.Split(text, ",")...)
		return nil
	})
	flags.Func("shard", "do only part `I/N`, such as 2/4", func(text string) (err error) {
		o.shard, err = shard.Parse(text)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("%q comes after a flag\n%s", flags.Arg(0), usage)
	case o.schedule.parallel < 1 || o.sample < 0:
		return o, errors.New("-parallel and -sample take a number above zero")
	case (o.schedule.parallel > 1 || o.sample > 0) && (len(o.words) == 0 || o.words[0] != "webarena"):
		// The other suites share a server or a Chrome between their tasks.
		return o, errors.New("-parallel and -sample are for webarena: split another suite with -shard")
	}
	return o, nil
}

// choose applies -only, then -shard.
func (o options) choose(names []string) ([]string, error) {
	for _, name := range o.only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no task %q: choose from %s", name, strings.Join(names, ", "))
		}
	}
	if o.only != nil {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(o.only, name) })
	}
	var chosen []string
	for position, name := range names {
		if o.shard.Holds(position) {
			chosen = append(chosen, name)
		}
	}
	return chosen, nil
}
