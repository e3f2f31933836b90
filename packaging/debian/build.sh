#!/usr/bin/env bash
# build.sh BUILD OUTPUT: packs the CMake build in BUILD, made for the prefix /usr, and leaves the .deb in OUTPUT.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
ROUSE_BUILD=$(realpath "$1")
export ROUSE_BUILD
mkdir -p "$2"
output=$(realpath "$2")
version=$("$ROUSE_BUILD/rouse" --version | cut -d' ' -f2)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/rouse"
cp -r "$here" "$work/rouse/debian"
cd "$work/rouse"
cat >debian/changelog <<END
rouse ($version) unstable; urgency=medium

  * Rouse $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date --rfc-email --date="@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")
END
dpkg-buildpackage --build=binary --no-sign --no-pre-clean >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 1; }
lintian --allow-root --fail-on error ../rouse_*.deb >&2
rm -f "$output"/rouse_*.deb
mv ../rouse_*.deb "$output"
echo "$output"/rouse_*.deb
