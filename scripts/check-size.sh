#!/bin/sh
# Fails if a binary is too large to release.
set -eu

binary=${1:?usage: check-size.sh BINARY}
limit=80000000
size=$(wc -c <"$binary")
if [ $((size)) -ge $limit ]; then
	echo "$(basename "$binary") has $((size)) bytes, and must stay under $limit. \"go version -m\" lists the modules in it." >&2
	exit 1
fi
