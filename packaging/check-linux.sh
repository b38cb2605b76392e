#!/usr/bin/env bash
# Check the .deb and the portable archive in a clean Debian root that has no Python and no network. Run it as root.
#
#   packaging/check-linux.sh ROOT DEB [ARCHIVE]
#
# ROOT is made by debootstrap if it is not there, and is kept for the next time. The self-test's pictures are left in
# ROOT/home/analyst. MIRROR and SUITE name the Debian to use; by default it is the one in this machine's apt settings.
set -euo pipefail

fail() { echo "FAILED: $*" >&2; exit 1; }
[ $# -ge 2 ] || fail "usage: $0 ROOT DEB [ARCHIVE]"
root=$(realpath -m "$1") deb=$(realpath -e "$2") archive=${3:+$(realpath -e "$3")}
mark=$root/.newsvol-check

# Mounts and processes live in namespaces of their own, so none outlasts the command. So does the network, if asked.
enter() {
  unshare "$1" --mount --pid --fork --kill-child --mount-proc="$root/proc" bash -ec '
    mount -t tmpfs shm "$0/dev/shm"
    mount -t tmpfs tmp "$0/tmp"
    mount -t sysfs -o ro sys "$0/sys"
    mount --bind -o ro "$0/media" "$0/media"
    # This shell stays as process 1: xvfb-run in that place would wait for ever for a signal from Xvfb.
    chroot "$0" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive "$@" || exit
  ' "$root" "${@:2}"
}
online() { enter --ipc "$@"; }
offline() { enter --net "$@"; }
add() { online apt-get install -y -qq --no-install-recommends -o Dpkg::Use-Pty=0 "$@" >/dev/null; }
analyst() { offline setpriv --reuid analyst --regid analyst --init-groups env -C /home/analyst HOME=/home/analyst "$@"; }
selftest() {
  analyst xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" "$1" selftest --screenshots "$2" ||
    fail "the self-test of $1"
}
users_files() { (cd "$root/home/analyst" && find . -type f -exec sha256sum {} + | sort); }

if [ ! -e "$mark" ]; then
  [ -z "$(ls -A "$root" 2>/dev/null)" ] || fail "$root holds files, and was not made by this script"
  # shellcheck disable=SC2016
  read -r mirror suite < <(apt-get indextargets --format '$(REPO_URI) $(CODENAME)' 'Label: Debian' | grep -v -e '-[a-z]*$') || true
  unshare --mount debootstrap --variant=minbase "${SUITE:-${suite:?set SUITE}}" "$root" "${MIRROR:-${mirror:?set MIRROR}}"
  touch "$mark"
fi

echo "== Installing the package, with its declared dependencies and Xvfb"
cp "$deb" "$root/var/tmp/newsvol.deb"
online apt-get update -qq
offline dpkg --purge newsvol 2>/dev/null
# Xvfb comes second, because the libraries that it brings could hide one that the package forgot to declare.
add --autoremove /var/tmp/newsvol.deb xvfb- xauth-
linked=$(offline env LD_LIBRARY_PATH=/opt/newsvol/_internal find /opt/newsvol -path '*/Qt/*.so*' ! -name libqgtk3.so -exec ldd {} +)
! grep 'not found' <<<"$linked" || fail "Qt needs a library that the package does not declare"
add xvfb xauth
offline find /usr/bin /usr/lib /usr/local -name 'python*' -o -name 'libpython*' | { ! grep .; } || fail "the root has a Python"
[ "$(offline cat /proc/net/route | wc -l)" -le 1 ] || fail "the root has a network"
echo "Installed: $(offline du -s --block-size=1MB /opt/newsvol | cut -f1) MB on disk"

echo "== The self-test, as a new and ordinary user"
grep -q '^analyst:' "$root/etc/passwd" && offline userdel --remove analyst 2>/dev/null
offline useradd --create-home analyst
analyst newsvol demo "My project.newsvol"
selftest newsvol pictures

echo "== Removing the package"
before=$(users_files)
offline dpkg --remove newsvol
offline dpkg --purge newsvol 2>/dev/null
[ "$(users_files)" = "$before" ] && [ -s "$root/home/analyst/My project.newsvol" ] || fail "the user's files changed"
[ ! -e "$root/opt/newsvol" ] || fail "the package left its folder behind"
offline find /usr /etc -iname '*newsvol*' | { ! grep .; } || fail "the package left files behind"

if [ -n "$archive" ]; then
  echo "== The portable archive, from a read-only folder with a Japanese name"
  folder="/media/分析 données"
  rm -rf "${root:?}$folder" && mkdir -p "$root$folder" && tar -xf "$archive" -C "$root$folder"
  selftest "$folder/newsvol/newsvol" portable-pictures
  rm -rf "${root:?}$folder"
fi
echo "All checks passed."
