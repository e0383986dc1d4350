#!/bin/sh
# Copies the pages that an archive ships into a folder. The source is not among them, so links to it
# go to the repository.
#
#   manual.sh bin/manual
set -eu
out=${1:?usage: manual.sh DIR}
root=$(dirname "$0")/..
repository=https://github.com/fovea-agent/fovea/blob/HEAD

mkdir -p "$out"
cp -R "$root/LICENSE" "$root/README.md" "$root/CHANGELOG.md" "$root/docs" "$out"
for page in "$root"/docs/*.md; do
	sed -E -e "s#\]\(\.\./#]($repository/#g" -e "s#\]\($repository/(LICENSE|README\.md|CHANGELOG\.md)#](../\1#g" \
		"$page" >"$out/docs/${page##*/}"
done
