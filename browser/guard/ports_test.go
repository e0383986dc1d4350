package guard

import (
	"net/netip"
	"testing"
)

func TestAForbiddenPortIsRefusedOnThisMachineOnly(t *testing.T) {
	hosts, err := NewHosts(nil, "http://localhost:3000")
	if err != nil {
		t.Fatal(err)
	}
	hosts.Forbid([]int{7000})
	if !hosts.Restricts() || hosts.CheckHost("10.0.0.5") != nil {
		t.Error("a forbidden port must call for a proxy, and refuse no host")
	}
	for peer, refused := range map[string]bool{
		"127.0.0.1:7000": true, "127.8.8.8:7000": true, "0.0.0.0:7000": true, "[::1]:7000": true, "[::]:7000": true,
		"[::ffff:127.0.0.1]:7000": true, "127.0.0.1:7001": false, "203.0.113.9:7000": false,
	} {
		if err := hosts.CheckPort(netip.MustParseAddrPort(peer)); (err != nil) != refused {
			t.Errorf("%s: got %v, want refused = %v", peer, err, refused)
		}
	}
}
