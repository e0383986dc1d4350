package main

import (
	"github.com/spf13/cobra"
)

// completionCommand replaces cobra's, which takes neither --json nor --headless, and succeeds on
// an unknown shell.
func (a *app) completionCommand() *cobra.Command {
	completion := &cobra.Command{
		Use:       "completion bash|zsh|fish|powershell",
		Short:     "Print the script that completes commands and flags in a shell",
		Example:   "  source <(fovea completion bash)",
		ValidArgs: []cobra.Completion{"bash", "zsh", "fish", "powershell"},
		RunE: func(command *cobra.Command, args []string) error {
			if root, out := command.Root(), command.OutOrStdout(); len(args) == 1 {
				switch args[0] {
				case "bash":
					return root.GenBashCompletionV2(out, true)
				case "zsh":
					return root.GenZshCompletion(out)
				case "fish":
					return root.GenFishCompletion(out, true)
				case "powershell":
					return root.GenPowerShellCompletionWithDesc(out)
				}
			}
			return usageError(command, "name one shell: bash, zsh, fish or powershell")
		},
	}
	a.settings.Attach(completion.Flags())
	return completion
}
