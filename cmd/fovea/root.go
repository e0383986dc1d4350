package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fovea-agent/fovea/agent"
	"github.com/fovea-agent/fovea/agent/model"
	"github.com/fovea-agent/fovea/agent/remote"
	"github.com/fovea-agent/fovea/agent/textfile"
	"github.com/fovea-agent/fovea/history"
)

// work is the body of a command. It may return an outcome together with an error.
type work func(ctx context.Context, config agent.Config, args []string) (outcome, error)

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	var showVersion bool
	root := &cobra.Command{
		Use:   "fovea",
		Short: "fovea does a task in Chrome as a person does: it looks at the screen, and uses the mouse and keyboard",
		Example: `  fovea demo
  fovea run "find the opening hours" --url https://example.com
  fovea --version`,
		SilenceErrors:              true,
		SilenceUsage:               true,
		SuggestionsMinimumDistance: 2,
		CompletionOptions:          cobra.CompletionOptions{DisableDefaultCmd: true},
		Args:                       rejectUnknownCommand,
		RunE: func(root *cobra.Command, _ []string) error {
			switch {
			case showVersion:
				a.outcome = versionOutcome{verdictOf(nil), version()}
				return nil
			case root.Flags().NFlag() > 0:
				return usageError(root, "no command was given")
			}
			return root.Help()
		},
	}
	a.settings.Attach(root.Flags())
	root.Flags().BoolVar(&showVersion, "version", false, "print the version")
	root.SetFlagErrorFunc(explainFlagError)
	root.SetHelpFunc(printHelp)
	root.SetHelpCommand(a.helpCommand())
	root.AddCommand(
		a.runCommand(), a.demoCommand(), a.initCommand(), a.replayCommand(), a.testCommand(), a.recordCommand(), a.exploreCommand(),
		a.fillCommand(), a.uiCommand(), a.mcpCommand(), a.answerCommand(), a.jobsCommand(),
		a.reportCommand(), a.exportCommand(), a.pruneCommand(), a.doctorCommand(), a.calibrateCommand(), a.loginCommand(),
		a.completionCommand(),
	)
	return root
}

// wire makes do the body of command, with the named settings and groups loaded for it.
func (a *app) wire(command *cobra.Command, do work, settingNames ...string) *cobra.Command {
	a.settings.Attach(command.Flags(), settingNames...)
	if command.Args == nil {
		command.Args = func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usageError(command, "%s takes flags only, not %q", command.Name(), args[0])
			}
			return nil
		}
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		config, err := a.settings.Load(command.Flags())
		if err != nil {
			return agent.BadInput(err)
		}
		// A file or the environment may name the caller for all commands, of which some have no use for it.
		if config.Model.Model == remote.CallerName && (takesCaller(command) || command.Flags().Changed("model")) {
			do = a.withCaller(command, do)
		}
		if isByHand(config) && command.Name() != "fill" && command.Flags().Changed("model") {
			return usageError(command, "--model %s is for fill; to make a test by hand, use fovea record", history.ByHand)
		}
		a.outcome, err = do(command.Context(), config, args)
		if errors.Is(err, model.ErrNoKey) {
			a.advice = keyAdvice(command)
		}
		return err
	}
	return command
}

// takes puts advice in place of cobra's error for the wrong number of arguments.
func takes(count cobra.PositionalArgs, advice string, values ...any) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if count(command, args) != nil {
			return usageError(command, advice, values...)
		}
		return nil
	}
}

var oneRunFolder = takes(cobra.ExactArgs(1), "give one run folder; they are under %s unless --out chose another", history.StateDir())

func usageError(command *cobra.Command, format string, args ...any) error {
	return agent.BadInput(fmt.Errorf("%s; see \"%s --help\"", fmt.Sprintf(format, args...), command.CommandPath()))
}

func rejectUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return agent.BadInput(fmt.Errorf("unknown command %q; did you mean %s?", args[0], near[0]))
	}
	return usageError(root, "unknown command %q; a task goes after run, in quotes", args[0])
}

// explainFlagError rewords pflag's errors, which lack a cure and repeat values that may be secret.
func explainFlagError(command *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return agent.BadInput(fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap()))
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return usageError(command, "%v", err)
	}
	// With a mistyped command, the root is left to parse that command's flags.
	if !command.HasParent() && command.Flags().NArg() > 0 {
		return rejectUnknownCommand(command, command.Flags().Args())
	}
	if unknown.GetSpecifiedShortnames() != "" {
		return usageError(command, "unknown flag -%s; flags start with two dashes", unknown.GetSpecifiedName())
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if meant := textfile.Closest(unknown.GetSpecifiedName(), names); meant != "" {
		return agent.BadInput(fmt.Errorf("%w; did you mean --%s?", err, meant))
	}
	return usageError(command, "%v", err)
}

type versionOutcome struct {
	verdict
	Version string `json:"version"`
}

func (v versionOutcome) text() string { return "fovea " + v.Version + "\n" }

// version is what the go command stamped: a tag, or the commit's time and hash.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
