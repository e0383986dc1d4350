package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
)

//go:embed help/key.txt
var keyHelp string

// A command's help is shaped by these Annotations.
const (
	// ownFlags names the flags that it shows, in order. Without it, all are shown.
	ownFlags = "own flags"
	// withoutKey is what a person who has no key can do. A command without it asks no model.
	withoutKey = "without a key"
)

const (
	byCaller = "add --model caller, and your coding agent answers in place of a model"
	sources  = "\nA setting comes from its flag, then the environment (--max-steps is FOVEA_MAX_STEPS), then .env,\nthen fovea.yaml.\n"
	topics   = `
More:
  fovea COMMAND --help    examples, and a command's own flags
  fovea help flags        every flag; each command accepts --headless and --json
  fovea help key          how to give a model's key, or go without
`
)

// helpCommand replaces cobra's, which takes neither --json nor --headless, and succeeds on an
// unknown topic.
func (a *app) helpCommand() *cobra.Command {
	help := &cobra.Command{
		Use:     "help [COMMAND | flags [COMMAND] | key]",
		Short:   "Describe a command, every flag, or how to give a key",
		Example: "  fovea help fill\n  fovea help flags fill\n  fovea help key",
		ValidArgsFunction: func(help *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, command := range help.Root().Commands() {
				if command.IsAvailableCommand() {
					names = append(names, cobra.CompletionWithDesc(command.Name(), command.Short))
				}
			}
			if len(args) == 0 {
				names = append(names, cobra.CompletionWithDesc("flags", "Every flag"), cobra.CompletionWithDesc("key", "How to give a key, or go without"))
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(help *cobra.Command, args []string) error {
			text, err := a.helpOn(help.Root(), args)
			if err == nil {
				_, err = io.WriteString(help.OutOrStdout(), text)
			}
			return err
		},
	}
	a.settings.Attach(help.Flags())
	return help
}

func (a *app) helpOn(root *cobra.Command, args []string) (string, error) {
	if slices.Equal(args, []string{"key"}) {
		return keyHelp, nil
	}
	listsFlags := len(args) > 0 && args[0] == "flags"
	if listsFlags {
		args = args[1:]
	}
	command, _, err := root.Find(args)
	switch {
	case err != nil || len(args) > 0 && !command.HasParent():
		return "", rejectUnknownCommand(root, args)
	case !listsFlags:
		return helpOf(command), nil
	case command.HasParent():
		return "The flags of " + command.CommandPath() + ".\n" + settings.Help(command.Flags()) + sources, nil
	}
	return "Every setting. \"fovea help flags COMMAND\" lists those that one command takes.\n" + a.settings.Help() + sources, nil
}

func printHelp(command *cobra.Command, _ []string) {
	_, _ = io.WriteString(command.OutOrStdout(), helpOf(command)) // cobra takes no error here.
}

// helpOf leads with what can be copied, and leaves the flags that many commands share to "fovea help flags".
func helpOf(command *cobra.Command) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s.\n\nExamples:\n%s\n\n", command.Short, command.Example)
	if !command.HasParent() {
		text.WriteString("Commands:\n")
		for _, sub := range command.Commands() {
			if !sub.Hidden {
				fmt.Fprintf(&text, "  %-11s %s\n", sub.Name(), sub.Short)
			}
		}
		return text.String() + topics
	}
	fmt.Fprintf(&text, "Usage:\n  %s\n\nFlags:\n", command.UseLine())
	own, others := flagsOf(command)
	for _, flag := range own {
		text.WriteString(settings.Line(flag))
	}
	if others > 0 {
		fmt.Fprintf(&text, "  \"fovea help flags %s\" lists the other %d.\n", command.Name(), others)
	}
	if command.Long != "" {
		text.WriteString("\n" + strings.TrimSpace(command.Long) + "\n")
	}
	return text.String() + "\n" + keyAdvice(command) + "\n"
}

// keyAdvice says how to give a command a key, or go without.
func keyAdvice(command *cobra.Command) string {
	if way := command.Annotations[withoutKey]; way != "" {
		return "To give a key, set OPENAI_API_KEY; \"fovea help key\" has the other providers.\nWith no key, " + way + "."
	}
	return "It needs no key."
}

// flagsOf returns the flags that a command's help shows, and how many more it takes.
func flagsOf(command *cobra.Command) (own []*pflag.Flag, others int) {
	names := strings.Fields(command.Annotations[ownFlags])
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		switch {
		case flag.Name == "help":
		case len(names) == 0 || slices.Contains(names, flag.Name):
			own = append(own, flag)
		default:
			others++
		}
	})
	slices.SortStableFunc(own, func(a, b *pflag.Flag) int {
		return cmp.Compare(slices.Index(names, a.Name), slices.Index(names, b.Name))
	})
	return own, others
}
