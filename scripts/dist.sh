#!/bin/sh
# Replaces dist/ with an archive for each target, and their checksums. .goreleaser.yaml makes the
# same files.
#
#   dist.sh linux/amd64 windows/arm64
set -eu
: "${1:?usage: dist.sh OS/ARCH...}"
cd "$(dirname "$0")/.."

case " $*" in
*' windows/'*) command -v zip >/dev/null || { echo "The archives for Windows need zip. Install it and try again." >&2; exit 1; } ;;
esac

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
trap 'exit 130' INT TERM
mkdir "$stage/dist"
sh scripts/manual.sh "$stage"
sh scripts/licenses.sh "$stage/THIRD_PARTY_LICENSES"

for target in "$@"; do
	os=${target%/*} arch=${target#*/} binary=fovea
	[ "$os" != windows ] || binary=fovea.exe
	# --version prints the tag or commit that -buildvcs stamps.
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
		go build -buildvcs=true -trimpath -ldflags='-s -w' -o "$stage/$binary" ./cmd/fovea
	sh scripts/check-size.sh "$stage/$binary"
	version=$(go version -m "$stage/$binary" | awk '$1 == "mod" { gsub(/^v|[()]/, "", $3); print $3 }')
	(
		cd "$stage"
		name=dist/fovea_${version}_${os}_$arch
		set -- "$binary" LICENSE README.md CHANGELOG.md docs THIRD_PARTY_LICENSES
		if [ "$os" = windows ]; then
			zip -qrX "$name.zip" "$@"
		else
			COPYFILE_DISABLE=1 tar -czf "$name.tar.gz" "$@" # macOS would add ._ files.
		fi
		echo "$name: a binary of $(($(wc -c <"$binary"))) bytes"
	)
done

sha256='shasum -a 256'
if command -v sha256sum >/dev/null; then sha256=sha256sum; fi
(cd "$stage/dist" && $sha256 fovea_* >checksums.txt)
rm -rf dist
mv "$stage/dist" dist
