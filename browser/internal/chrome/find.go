package chrome

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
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
	for _, candidate := range append(fullBrowsers(), "chrome-headless-shell", "chromium-headless-shell", "headless-shell") {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("found no Chrome, Chromium or Edge; give its path with --chrome, or install one: %s", installCommand())
}

// fullBrowsers lists names and paths, best first.
func fullBrowsers() []string {
	home, _ := os.UserHomeDir() // Without one, the places inside it are skipped.
	switch runtime.GOOS {
	case "darwin":
		return append(within([]string{"/", home},
			"Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
			"Applications/Chromium.app/Contents/MacOS/Chromium",
			"Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
		), "google-chrome", "chromium")
	case "windows":
		return append(within([]string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")},
			"Google/Chrome/Application/chrome.exe",
			"Chromium/Application/chrome.exe",
			"Microsoft/Edge/Application/msedge.exe",
		), "chrome", "msedge")
	default:
		return append([]string{
			"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
			"microsoft-edge", "microsoft-edge-stable", "/opt/google/chrome/chrome", "/snap/bin/chromium",
		}, within([]string{"/var/lib", filepath.Join(home, ".local/share")},
			"flatpak/exports/bin/com.google.Chrome",
			"flatpak/exports/bin/org.chromium.Chromium",
			"flatpak/exports/bin/com.microsoft.Edge",
		)...)
	}
}

func within(folders []string, programs ...string) []string {
	var paths []string
	for _, program := range programs {
		for _, folder := range folders {
			if filepath.IsAbs(folder) {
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

// scratchParent returns a folder that both we and the program can reach. A snap or flatpak has
// a temporary folder of its own, but shares its data folder in the user's home.
func scratchParent(program string) (dir string, confined bool) {
	home, err := os.UserHomeDir()
	folder, name := filepath.Split(program)
	switch {
	case err != nil:
		return os.TempDir(), false
	case strings.HasSuffix(folder, "/flatpak/exports/bin/"):
		return filepath.Join(home, ".var/app", name, "cache"), true
	case strings.HasSuffix(folder, "/snap/bin/"):
		return filepath.Join(home, "snap", name, "common"), true
	case wrapsSnap(program):
		return filepath.Join(home, "snap/chromium/common"), true
	}
	return os.TempDir(), false
}

// wrapsSnap recognises Ubuntu's chromium-browser, a script that runs the snap.
func wrapsSnap(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 4<<10))
	return err == nil && strings.Contains(string(start), "/snap/bin/chromium")
}
