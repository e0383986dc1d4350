package chrome

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Find returns the absolute path of the given program or, given none, of the Chrome, Chromium
// or Edge that is installed.
func Find(nameOrPath string) (string, error) {
	if nameOrPath != "" {
		path, err := exec.LookPath(nameOrPath)
		if err != nil {
			return "", fmt.Errorf("cannot use that Chrome: %w; give --chrome the path of the program, or install one: %s", err, installCommand())
		}
		return filepath.Abs(path)
	}
	// A headless shell comes last: it has no window and no PDF viewer.
	for _, candidate := range append(thisSystem().fullBrowsers(), "chrome-headless-shell", "chromium-headless-shell", "headless-shell") {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("found no Chrome, Chromium or Edge; give its path with --chrome, or install one: %s", installCommand())
}

// fullBrowsers lists names and paths, best first.
func (s system) fullBrowsers() []string {
	home := s.getenv("HOME")
	switch s.goos {
	case "darwin":
		return append(within([]string{"/", home},
			"Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
			"Applications/Chromium.app/Contents/MacOS/Chromium",
			"Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
		), "google-chrome", "chromium")
	case "windows":
		// An MCP client passes on few variables, and often not those of the programs' folders.
		drive := cmp.Or(s.getenv("SystemDrive"), "C:")
		return append(within([]string{
			cmp.Or(s.getenv("ProgramFiles"), drive+"/Program Files"),
			cmp.Or(s.getenv("ProgramFiles(x86)"), drive+"/Program Files (x86)"),
			cmp.Or(s.getenv("LocalAppData"), inside(s.getenv("UserProfile"), "AppData/Local")),
		},
			"Google/Chrome/Application/chrome.exe",
			"Chromium/Application/chrome.exe",
			"Microsoft/Edge/Application/msedge.exe",
		), "chrome", "msedge")
	default:
		return append([]string{
			"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
			"microsoft-edge", "microsoft-edge-stable", "/opt/google/chrome/chrome", "/snap/bin/chromium",
		}, within([]string{"/var/lib", inside(home, ".local/share")},
			"flatpak/exports/bin/com.google.Chrome",
			"flatpak/exports/bin/org.chromium.Chromium",
			"flatpak/exports/bin/com.microsoft.Edge",
		)...)
	}
}

// inside returns "" for a folder that is not known.
func inside(folder, path string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, path)
}

func within(folders []string, programs ...string) []string {
	var paths []string
	for _, program := range programs {
		for _, folder := range folders {
			if folder != "" {
				paths = append(paths, filepath.Join(folder, program))
			}
		}
	}
	return paths
}

func installCommand() string {
	switch runtime.GOOS {
	case "darwin":
		return "brew install --cask google-chrome"
	case "windows":
		return "winget install Google.Chrome"
	}
	for _, manager := range []struct{ name, verb string }{{"dnf", "install"}, {"pacman", "-S"}, {"zypper", "install"}, {"apk", "add"}} {
		if _, err := exec.LookPath(manager.name); err == nil {
			return fmt.Sprintf("sudo %s %s chromium", manager.name, manager.verb)
		}
	}
	return "sudo apt install chromium"
}
