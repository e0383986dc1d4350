package chrome

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"github.com/fovea-agent/fovea/browser/internal/devtools"
)

// An older Chrome than these would not fail, but go without a guard.
const (
	// oldestVersion is the first with hidden targets, and has all else that we use.
	oldestVersion = 137
	// oldestToCutSockets is the first in which one rule of Network.emulateNetworkConditionsByRule can be offline.
	oldestToCutSockets = 149
)

func greet(ctx context.Context, conn *devtools.Conn) (browser.GetVersionResult, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, fmt.Errorf("no answer within %s", answerLimit))
	defer cancel()
	return devtools.Call(ctx, conn.Session(""), browser.GetVersion, cdp.Empty{})
}

// checkVersion takes a product such as "Chrome/156.0.8078.73". Other makers count in their own way, and pass.
func checkVersion(product string, oldest int) error {
	name, version, _ := strings.Cut(product, "/")
	first, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(first) // What is no number gives 0.
	if major == 0 || major >= oldest || !slices.Contains([]string{"Chrome", "HeadlessChrome", "Edg"}, name) {
		return nil
	}
	return fmt.Errorf("is version %d, and fovea needs %d or later; update it", major, oldest)
}

// CheckCutsSockets reports why an attached Chrome cannot keep its pages' WebSockets from some hosts.
func (c *Chrome) CheckCutsSockets() error {
	if err := checkVersion(c.About.Product, oldestToCutSockets); err != nil {
		return fmt.Errorf("a public site cannot be kept from private addresses, as that Chrome %w, or leave out --cdp", err)
	}
	return nil
}

// OS names the system that pages take this Chrome to run on, as GOOS does. That of an attached one may not be ours.
func (c *Chrome) OS() string {
	switch {
	case strings.Contains(c.About.UserAgent, "Macintosh"):
		return "darwin"
	case strings.Contains(c.About.UserAgent, "Windows"):
		return "windows"
	}
	return "linux"
}
