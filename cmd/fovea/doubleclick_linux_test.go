package main

import "testing"

func TestABareStartOpensTheUIOnlyIfNobodyReadsItsOutput(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// The UI alone refuses this address, and does so before it opens a window.
	u.env = append(u.env, "FOVEA_LISTEN=0.0.0.0:0")
	unread := func() *invocation {
		in := u.command()
		in.Stdout, in.Stderr = nil, nil
		must(t, in.Start())
		return in
	}
	unread().exits(exitSuccess)
	u.env = append(u.env, "WAYLAND_DISPLAY="+u.path("display"))
	unread().exits(exitBadInput)
	wantWords(t, u.run(exitSuccess).stdout.String(), "Commands:")
}
