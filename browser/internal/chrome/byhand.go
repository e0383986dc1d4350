package chrome

import (
	"cmp"
	"context"
	"fmt"
)

// ByHand is a window that only a person works. It has no DevTools, with which Chrome tells every
// page that it is automated, and some sites then refuse a sign-in.
type ByHand struct {
	// Address is the first page's. UserAgent and Scale, if set, stand in for a device and a zoom.
	Address, UserAgent string
	Scale              float64
	// Started is called once Chrome runs, with the folder that its profile is really in. Chrome is
	// asked to quit when the channel that it returns is closed.
	Started func(profileDir string) <-chan struct{}
}

// Show returns once that Chrome has ended. With no error, or ErrLeftBehind, it has saved its profile.
func (h ByHand) Show(ctx context.Context, options Options) (err error) {
	prepared, err := prepare(options, h.flags())
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, prepared.profile.close()) }()
	process, err := launch(prepared.cmd)
	if err != nil {
		return cannotStart(err)
	}
	defer process.kill()

	for isDone := h.Started(prepared.profile.dir); ; isDone = nil {
		select {
		case <-isDone:
			// A page may ask the person whether it may be left, so this has no time limit.
			askToQuit(process.cmd.Process)
		case <-ctx.Done():
			askToQuit(process.cmd.Process)
			process.awaitExit()
			return ctx.Err()
		case <-process.exited:
			if process.cmd.ProcessState.Success() {
				return nil
			}
			process.kill()
			if advice := adviceOn(process.output.String()); advice != "" {
				return fmt.Errorf("%s did not start: %s", prepared.path, advice)
			}
			return fmt.Errorf("%s did not end in order (%s), so a sign-in may be lost; try again and close its window, or name another with --chrome",
				prepared.path, process.cmd.ProcessState)
		}
	}
}

func (h ByHand) flags() []string {
	flags := []string{"--disable-background-mode"} // Chrome could otherwise outlive its last window.
	if h.UserAgent != "" {
		flags = append(flags, "--user-agent="+h.UserAgent)
	}
	if h.Scale != 0 && h.Scale != 1 {
		flags = append(flags, fmt.Sprintf("--force-device-scale-factor=%g", h.Scale))
	}
	return append(flags, h.Address)
}
