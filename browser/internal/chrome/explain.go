package chrome

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// knownFailures pairs what Chrome prints when it cannot start with what to do about it.
var knownFailures = []struct{ sign, advice string }{
	{"No usable sandbox", sandboxAdvice},
	{"SUID sandbox helper binary", sandboxAdvice},
	{"Failed to move to new namespace", sandboxAdvice},
	{"Missing X server", displayAdvice},
	{"Failed to connect to Wayland display", displayAdvice},
	{"remote debugging is disallowed", "a policy on this computer forbids driving it; name another browser with --chrome"},
}

const (
	sandboxAdvice = "its sandbox needs user namespaces, which are off; install your system's chromium-sandbox package or Google Chrome, " +
		"or allow them (sysctl kernel.unprivileged_userns_clone=1; on Ubuntu kernel.apparmor_restrict_unprivileged_userns=0; " +
		"in Docker a seccomp profile that permits them)"
	displayAdvice = "it cannot open the display; check DISPLAY, or pass --headless"
)

// adviceOn returns what to do about Chrome's output, or "".
func adviceOn(output string) string {
	for _, known := range knownFailures {
		if strings.Contains(output, known.sign) {
			return known.advice
		}
	}
	return ""
}

func cannotStart(cause error) error {
	return fmt.Errorf("cannot start Chrome: %w; name another with --chrome", cause)
}

// explainStart says why a process that has ended never answered.
func explainStart(ctx context.Context, path string, p *process, cause error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("starting Chrome: %w", context.Cause(ctx))
	}
	output := p.output.String()
	if advice := adviceOn(output); advice != "" {
		return fmt.Errorf("%s did not start: %s", path, advice)
	}
	if errors.Is(cause, devtools.ErrClosed) {
		cause = fmt.Errorf("it ended (%s)", p.cmd.ProcessState)
	}
	if output = strings.TrimSpace(output); output != "" {
		cause = fmt.Errorf("%w after printing %.500q", cause, output)
	}
	return fmt.Errorf("%s did not start: %w; check that it is a working Chrome, or name another with --chrome", path, cause)
}

// firstOutput keeps the start of what is written to it. Chrome logs for as long as it runs.
type firstOutput struct {
	mu   sync.Mutex
	text []byte
}

func (o *firstOutput) Write(p []byte) (int, error) {
	const limit = 8 << 10
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p[:min(len(p), limit-len(o.text))]...)
	return len(p), nil
}

func (o *firstOutput) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}
