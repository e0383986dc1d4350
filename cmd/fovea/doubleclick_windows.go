package main

import (
	"fmt"
	"os"

	"github.com/inconshreveable/mousetrap"
)

func wasDoubleClicked() bool { return mousetrap.StartedByExplorer() }

// letErrorBeRead keeps the console that Explorer opened, which would close with us.
func letErrorBeRead() {
	fmt.Fprintln(os.Stderr, "Press Enter to close this window.")
	_, _ = fmt.Scanln()
}
