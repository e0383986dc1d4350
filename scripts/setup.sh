#!/bin/sh
# Installs what a make target needs and this machine lacks. Where that takes a
# password, it prints the command instead.
#
#   setup.sh go     Go
#   setup.sh demo   also a browser
#   setup.sh test   also, on Linux, Xvfb and the fonts that test pages are laid out in
#   setup.sh npm    Go and npm, which fetches the JavaScript linters and the widgets that tests work on
set -eu

target=${1:?usage: setup.sh go|demo|test|npm}

have() { command -v "$1" >/dev/null 2>&1; }

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# Looks where browser/internal/chrome/find.go does.
have_browser() {
	[ -z "${FOVEA_CHROME:-}" ] || return 0
	for name in google-chrome google-chrome-stable chromium chromium-browser chrome microsoft-edge \
		microsoft-edge-stable /opt/google/chrome/chrome /snap/bin/chromium chrome-headless-shell; do
		if have "$name"; then return 0; fi
	done
	for folder in /var/lib "${HOME:-}/.local/share"; do
		for name in com.google.Chrome org.chromium.Chromium com.microsoft.Edge; do
			if [ -x "$folder/flatpak/exports/bin/$name" ]; then return 0; fi
		done
	done
	for folder in /Applications "${HOME:-}/Applications"; do
		for name in "Google Chrome" Chromium "Microsoft Edge"; do
			if [ -d "$folder/$name.app" ]; then return 0; fi
		done
	done
	for folder in "${PROGRAMFILES:-}" "${PROGRAMFILES:-} (x86)" "${LOCALAPPDATA:-}"; do
		for name in Google/Chrome/Application/chrome Chromium/Application/chrome Microsoft/Edge/Application/msedge; do
			if [ -f "$folder/$name.exe" ]; then return 0; fi
		done
	done
	return 1
}

have_font() { [ -n "$(fc-list "$1" 2>/dev/null)" ]; }

# Prints a word for each thing that is missing.
missing() {
	if [ "$target" = npm ]; then
		have npm || printf ' npm'
		return
	fi
	have_browser || printf ' browser'
	if [ "$target" = test ] && [ "$(uname -s)" = Linux ]; then
		have Xvfb || printf ' xvfb'
		have fc-list || printf ' fontconfig'
		have_font 'Liberation Sans' || printf ' latin-fonts'
		have_font :lang=ja || printf ' cjk-fonts'
		have_font :charset=1f600:color=true || printf ' emoji-fonts'
	fi
}

have go || fail "fovea is built with Go 1.26 or later. Install it from https://go.dev/dl/ and try again."
[ "$target" != go ] || exit 0
needs=$(missing)
[ -n "$needs" ] || exit 0

refresh='' as_root=yes npm=npm
if [ "$(uname -s)" = Darwin ] && have brew; then
	# Homebrew's Chromium is unsigned, so macOS refuses to start it.
	install='brew install' as_root=no
	browser='--cask google-chrome' npm=node
elif have apt-get; then
	refresh='apt-get update' install='apt-get install -y --no-install-recommends'
	browser=chromium xvfb=xvfb latin=fonts-liberation cjk=fonts-noto-cjk emoji=fonts-noto-color-emoji
	if grep -qsx ID=ubuntu /etc/os-release; then browser=chromium-browser; fi
elif have dnf; then
	install='dnf install -y'
	browser=chromium xvfb=xorg-x11-server-Xvfb latin=liberation-sans-fonts cjk=google-noto-sans-cjk-fonts emoji=google-noto-color-emoji-fonts
elif have pacman; then
	install='pacman -S --needed --noconfirm'
	browser=chromium xvfb=xorg-server-xvfb latin=ttf-liberation cjk=noto-fonts-cjk emoji=noto-fonts-emoji
elif have apk; then
	install='apk add'
	browser=chromium xvfb=xvfb latin=font-liberation cjk=font-noto-cjk emoji=font-noto-emoji
elif have zypper; then
	install='zypper --non-interactive install'
	browser=chromium xvfb=xorg-x11-server-Xvfb latin=liberation-fonts cjk=google-noto-sans-jp-fonts emoji=google-noto-coloremoji-fonts npm=npm-default
else
	fail "Missing:$needs. No known package manager is here, so install that by hand." \
		"Chrome, Chromium and Edge all work; FOVEA_CHROME gives the path of one."
fi

for need in $needs; do
	case $need in
	browser) install="$install $browser" ;;
	npm) install="$install $npm" ;;
	xvfb) install="$install $xvfb" ;;
	fontconfig) install="$install fontconfig" ;;
	latin-fonts) install="$install $latin" ;;
	cjk-fonts) install="$install $cjk" ;;
	emoji-fonts) install="$install $emoji" ;;
	esac
done

sudo=''
if [ "$as_root" = yes ] && [ "$(id -u)" != 0 ]; then
	sudo -n true 2>/dev/null ||
		fail "Missing:$needs. Run this, then try again:" "" "  ${refresh:+sudo $refresh && }sudo $install" ""
	sudo='sudo -n'
fi

echo "Missing:$needs. Running: $install" >&2
# One unreachable source fails the refresh, but need not fail the install.
[ -z "$refresh" ] || $sudo $refresh >&2 || true
$sudo env DEBIAN_FRONTEND=noninteractive $install >&2 ||
	fail "That command failed. Install its packages another way, then try again."
needs=$(missing)
[ -z "$needs" ] || fail "Still missing:$needs. For a browser in an unusual place, set FOVEA_CHROME to its path."
