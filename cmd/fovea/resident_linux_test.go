package main

import (
	"slices"
	"testing"
)

func TestOnlyPagesThatTheProgramsFileStillHoldsAreUnmapped(t *testing.T) {
	t.Parallel()
	const smaps = `00400000-01ce6000 r-xp 00000000 fe:00 11289762    /my bin/fovea
Rss:                8768 kB
Anonymous:             0 kB
01ce6000-03dc0000 r--p 018e6000 fe:00 11289762    /my bin/fovea
Anonymous:            12 kB
03dc0000-03f96000 rw-p 039c0000 fe:00 11289762    /my bin/fovea
Anonymous:             0 kB
03f96000-060d5000 r--p 00000000 00:00 0
Anonymous:             0 kB
7f0000000000-7f0000001000 r-xp 00000000 fe:00 12    /lib/libc.so.6
Anonymous:             0 kB
`
	if got := cleanSpans(smaps, "/my bin/fovea"); !slices.Equal(got, []span{{0x400000, 0x1ce6000}}) {
		t.Errorf("got %x", got)
	}
}
