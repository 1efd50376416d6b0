#!/bin/sh
# Prints installation advice and fails unless the PATH has npm and Node.js 26 or later, which download the pose weights.

version=$(node --version 2>/dev/null)
major_version=${version%%.*}
if ! [ "${major_version#v}" -ge 26 ] 2>/dev/null; then
  found=${version:-none}
elif ! command -v npm >/dev/null; then
  found="$version without npm"
else
  exit 0
fi
echo "Building Polyview needs Node.js 26 or later with npm, and found $found. Install it from https://nodejs.org, or add it to PATH." >&2
exit 1
