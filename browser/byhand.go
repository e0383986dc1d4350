package browser

import (
	"cmp"
	"context"

	"github.com/fovea-agent/fovea/browser/guard"
	"github.com/fovea-agent/fovea/browser/internal/chrome"
	"github.com/fovea-agent/fovea/browser/internal/proxy"
)

// ShowByHand opens Options.ProfileDir in a window that only a person works, and returns once that Chrome has
// saved it and ended. Chrome has no DevTools, so sites that refuse an automated browser let the person sign in.
//
// address may be empty. started is told the folder that the profile is really in, and Chrome is asked to quit
// when the channel that it returns is closed.
func ShowByHand(ctx context.Context, o Options, address string, started func(profileDir string) <-chan struct{}) error {
	o.Headless, o.CDP = false, ""
	display, err := o.display()
	if err = cmp.Or(err, o.checkNetwork()); err == nil && address != "" {
		address, err = guard.NormalizeURL(address)
	}
	address = cmp.Or(address, "about:blank")
	// This also keeps it from passing for one of Chrome's flags.
	if err = cmp.Or(err, o.Hosts.CheckNavigation(address)); err != nil {
		return err
	}
	var proxyServer string
	if o.Proxy != "" { // Chrome's own flag takes no password.
		ours, err := proxy.Open(o.Hosts, o.Proxy, func(string, error) {})
		if err != nil {
			return err
		}
		defer ours.Close()
		proxyServer = ours.URL()
	}
	window := chrome.ByHand{Address: address, UserAgent: display.Device.UserAgent, Scale: o.Zoom, Started: started}
	return window.Show(ctx, o.launch(display, proxyServer).Options)
}
