#!/bin/sh
# Writes the licences and notices of Go, and of each module that fovea links on any system, to a
# file. It fails if a module has none.
set -eu

out=${1:?usage: licenses.sh FILE}
mkdir -p "$(dirname "$out")"

section() {
	printf '======== %s ========\n\n' "$1"
	cat "$2"
	printf '\n\n'
}

packages=$(for os in linux darwin windows; do
	CGO_ENABLED=0 GOOS=$os go list -deps \
		-f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' ./cmd/fovea || exit 1
done)

# A licence may lie in any folder from a package's own up to its module's.
folders=$(printf '%s\n' "$packages" | tr '\134' / | awk -F'|' '{
	inside = substr($3, length($2) + 1)
	do print $1 "|" $2 "|" inside; while (sub("/[^/]*$", "", inside))
}' | LC_ALL=C sort -u)

{
	# Some systems keep Go's licence beside its root.
	goroot=$(go env GOROOT)
	[ -f "$goroot/LICENSE" ] || goroot=$goroot/..
	section Go "$goroot/LICENSE"
	printf '%s\n' "$folders" | while IFS='|' read -r module root inside; do
		found=''
		# The licence of the Go fonts is in a README.
		for file in "$root$inside"/[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]* "$root$inside"/COPYING* "$root$inside"/NOTICE* "$root$inside"/ttfs/README; do
			case $file in *.go) continue ;; esac
			[ -f "$file" ] || continue
			section "$module${file#"$root"}" "$file"
			found=yes
		done
		if [ -z "$inside$found" ]; then
			echo "$module has no licence file, so it cannot be shipped." >&2
			exit 1
		fi
	done
} >"$out"
