#!/bin/sh
# Installs the Debian packages that the tests drive. Where it cannot, those tests skip; in CI that is a failure.

give_up() {
    echo "Cannot install the packages of .ci/packages.txt: $1. Tests that need them will be skipped." >&2
    if [ -n "$CI" ]; then exit 1; else exit 0; fi
}

command -v apt-get >/dev/null || give_up "this system has no apt-get"

missing=
for package in $(cat .ci/packages.txt); do
    dpkg-query --show --showformat '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" -ne 0 ]; then
    sudo -n true 2>/dev/null || give_up "that needs root; run \`sudo make system-packages\`"
    as_root="sudo -n"
fi

echo "Installing$missing"
$as_root apt-get update -qq &&
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >/dev/null ||
    give_up "apt-get failed"
