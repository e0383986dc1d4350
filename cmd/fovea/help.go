package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fovea-agent/fovea/cmd/fovea/internal/settings"
)

// helpCommand replaces cobra's, which takes neither --json nor --headless, and succeeds on an
// unknown topic.
func (a *app) helpCommand() *cobra.Command {
	help := &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Describe a command and its flags",
		ValidArgsFunction: func(help *cobra.Command, _ []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, command := range help.Root().Commands() {
				if command.IsAvailableCommand() {
					names = append(names, cobra.CompletionWithDesc(command.Name(), command.Short))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(help *cobra.Command, args []string) error {
			topic, _, err := help.Root().Find(args)
			if err != nil || len(args) > 0 && !topic.HasParent() {
				return rejectUnknownCommand(help.Root(), args)
			}
			return topic.Help()
		},
	}
	a.settings.Attach(help.Flags())
	return help
}

// printUsage prints a command's help below its description, with the flags in their groups.
func printUsage(command *cobra.Command) error {
	var text strings.Builder
	if command.HasParent() {
		fmt.Fprintf(&text, "Usage:\n  %s\n", command.UseLine())
	} else {
		text.WriteString("Usage:\n  fovea COMMAND [flags]\n  fovea --version\n\nCommands:\n")
		for _, sub := range command.Commands() {
			if !sub.Hidden {
				fmt.Fprintf(&text, "  %-11s %s\n", sub.Name(), sub.Short)
			}
		}
	}
	if command.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", command.Example)
	}
	if command.HasParent() {
		text.WriteString(settings.Help(command.Flags()))
		text.WriteString("\nA setting comes from its flag, then the environment (--max-steps is FOVEA_MAX_STEPS), then .env,\nthen fovea.yaml.\n")
	} else {
		text.WriteString("\n\"fovea COMMAND --help\" lists a command's flags. Every command accepts --headless and --json.\n")
	}
	_, err := io.WriteString(command.OutOrStderr(), text.String())
	return err
}
