package chrome

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"
)

// nowhere stands in for the address of a service that has no off switch. It names no host, so
// a request for it fails inside Chrome.
const nowhere = "data:,"

const (
	// NoWayOut is a proxy that nothing can connect to. It is the ProxyServer of a Chrome whose contexts
	// each have their own.
	NoWayOut = "socks5://127.0.0.1:0"
	// BypassNothing is a proxy's bypass list. Loopback and link-local skip a proxy by default.
	BypassNothing = "<-loopback>"
)

// withMouse has media queries find a fine pointer that can hover. A headless Chrome has none.
const withMouse = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"

// commonFlags leave the popup blocker, site isolation and the repost prompt on.
var commonFlags = []string{
	// Only pages use the network.
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-domain-reliability",
	"--disable-sync",
	"--disable-field-trial-config", // Chromium builds otherwise turn on experiments.
	"--component-updater=url-source=" + nowhere,
	"--gcm-checkin-url=" + nowhere,
	`--gaia-config-contents={"urls":{"list_accounts_url":{"url":"` + nowhere + `"}}}`,

	// Nothing of Chrome's own covers the page or takes its input.
	"--no-first-run",
	"--no-default-browser-check",
	"--disable-search-engine-choice-screen",
	"--disable-default-apps",
	"--disable-extensions", // The PDF viewer is a component, and stays.
	"--disable-infobars",
	"--hide-crash-restore-bubble",
	"--noerrdialogs",
	"--password-store=basic", // The system's keyring would ask to be unlocked.
	"--use-mock-keychain",    // So would the keychain on macOS.

	// A page that is not in front runs and paints at full speed.
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",

	// A picture shows where a scroll ends, in the page's own colours, on any monitor.
	"--disable-smooth-scrolling",
	"--force-color-profile=srgb",

	// A capture asks for a new surface and copies that, where it would first wait for a frame to be presented.
	"--enable-features=CDPScreenshotNewSurface",

	// Going back loads a page, with the events of any other navigation.
	"--disable-back-forward-cache",
}

var disabledFeatures = []string{
	// These call Google's servers despite --disable-background-networking.
	"AimEnabled",
	"AutofillServerCommunication",
	"NetworkTimeServiceQuerying",
	"OptimizationHints",
	"PreconnectToSearch",
	"Translate",

	// It looks for cast devices on the local network.
	"MediaRouter",

	// Overlay scrollbars fade, and a long page then looks complete.
	"OverlayScrollbar",
	"FluentOverlayScrollbar",

	// Edge would sign a new profile in as the user of Windows, or ask for that.
	"msForceBrowserSignIn",
	"msImplicitSignin",

	// On macOS, Chrome clones itself at each start, and a kill leaves the clone until the next boot.
	"MacAppCodeSignClone",

	// A prerendered page replaces the tab's target when it is shown.
	"Prerender2",

	// It builds a new frame and compositor for each page of one site. Sites stay apart without it.
	"RenderDocument",

	// Each starts a renderer that competes with the first page.
	"InitialWebUI",
	"SpareRendererForSitePerProcess",
	"WebUIOmniboxAimPopup",
	"WebUIOmniboxPopup",
}

// leastSharedMemory is what a Chrome with several large pages may fill. A container has 64 MB.
const leastSharedMemory = 2 << 30

// drivenFlags are for a Chrome that we work, and not a person.
func drivenFlags(options Options) []string {
	window := "--no-startup-window"
	if options.App != "" {
		window = "--app=" + options.App
	}
	return []string{"--remote-debugging-pipe", "--deny-permission-prompts", window}
}

func (s system) flags(options Options, profileDir, scratchDir string) []string {
	args := append([]string{
		"--user-data-dir=" + profileDir,
		"--disable-features=" + strings.Join(disabledFeatures, ","),
	}, commonFlags...)
	if s.sandboxOff() {
		// The test type hides the warning bar, which would take height from the page.
		args = append(args, "--no-sandbox", "--test-type")
	}
	if s.goos == "linux" && s.sharedMemory < leastSharedMemory {
		args = append(args, "--disable-dev-shm-usage") // Pages crash once it is full.
	}
	if s.goos == "windows" {
		// Chrome under an administrator, and Edge in compatibility mode, would start a second process and end.
		args = append(args, "--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")
	}
	if options.Headless && s.goos == "linux" {
		// Software compositing starts sooner. Only on Linux does a headless Chrome then draw WebGL in software.
		args = append(args, "--disable-gpu")
	}
	if options.Headless {
		args = append(args, "--headless")
		if !options.Touch {
			args = append(args, withMouse)
		}
		if options.Window != (image.Point{}) {
			// A frame of another site is told the real screen, which is otherwise 800x600.
			args = append(args, fmt.Sprintf("--screen-info={%dx%d}", options.Window.X, options.Window.Y))
		}
	}
	if options.Window != (image.Point{}) {
		args = append(args, fmt.Sprintf("--window-size=%d,%d", options.Window.X, options.Window.Y))
	}
	if options.Locale != "" {
		args = append(args, "--lang="+options.Locale, "--accept-lang="+options.Locale)
	}
	if options.ProxyServer != "" {
		args = append(args,
			"--proxy-server="+options.ProxyServer,
			"--proxy-bypass-list="+BypassNothing,
			// UDP would go round the proxy. The headless shell knows only the last spelling.
			"--disable-quic",
			"--webrtc-ip-handling-policy=disable_non_proxied_udp",
			"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		)
	}
	if options.ProfileDir != "" {
		args = append(args,
			"--restore-last-session", // Session cookies are dropped without it.
			// Cached pages and their addresses may repeat what was typed.
			"--disk-cache-dir="+filepath.Join(scratchDir, "cache"),
		)
	}
	return args
}
