package chrome

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Chrome gets only these of our variables, in either case, so that no key or secret reaches it.
var (
	passedNames = strings.Fields(`
		HOME PATH USER LOGNAME TZ TZDIR LANG LANGUAGE
		DISPLAY WAYLAND_DISPLAY XAUTHORITY XMODIFIERS DBUS_SESSION_BUS_ADDRESS DESKTOP_SESSION
		GDK_SCALE GDK_DPI_SCALE GTK_IM_MODULE GTK_THEME
		HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR
		LD_LIBRARY_PATH CHROME_DEVEL_SANDBOX
		SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH
		APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432`)
	passedPrefixes = []string{"LC_", "XDG_", "FONTCONFIG_"}
)

// longestTempDir leaves room for "/.org.chromium.Chromium.XXXXXX/SingletonSocket" in the 108
// bytes of a socket's path on Linux. Chrome aborts if that does not fit.
const longestTempDir = 60

// environment is for a Chrome whose working folder is scratch.
func environment(locale, scratch string) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return !slices.Contains(passedNames, name) &&
			!slices.ContainsFunc(passedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	temp := scratch
	if runtime.GOOS == "linux" && len(temp) > longestTempDir {
		temp = "/proc/self/cwd"
	}
	for _, name := range []string{"TMPDIR", "TMP", "TEMP", "MAC_CHROMIUM_TMPDIR"} {
		env = append(env, name+"="+temp)
	}
	// Crash reports otherwise go to the user's own Chrome folder, whatever the profile.
	env = append(env, "BREAKPAD_DUMP_LOCATION="+filepath.Join(scratch, "crashes"))
	if os.Getenv("XDG_RUNTIME_DIR") == "" {
		env = append(env, "XDG_RUNTIME_DIR="+scratch) // GLib would fall back to the home folder.
	}
	if runtime.GOOS == "linux" && !localeIsUTF8() {
		// Chrome converts file names with the C library's wcrtomb, and gets an empty one for any
		// character that the locale lacks. LANGUAGE keeps the language that LC_ALL would replace.
		language := cmp.Or(os.Getenv("LANGUAGE"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
		env = append(env, "LC_ALL=C.UTF-8", "LANGUAGE="+language)
	}
	if locale != "" {
		env = append(env, "LANGUAGE="+strings.ReplaceAll(locale, "-", "_")) // Linux ignores --lang.
	}
	return env
}

// localeIsUTF8 asks the C library, since a locale that is named but not installed counts as "C".
// If that holds for any category, Chrome's setlocale fails for all, and locale prints a warning.
func localeIsUTF8() bool {
	said, _ := exec.Command("locale", "charmap").CombinedOutput() // Without the program, the answer is no.
	return string(said) == "UTF-8\n"
}
