# Sourced by the scripts beside it, which set $root to the checkout.
# Everything here writes to standard error, since standard output may be a command's JSON.
# shellcheck shell=sh disable=SC2034,SC2154

python=$root/.venv/bin/python

# What to look for, then its package under apt, dnf and pacman.
QT_NEEDS='
libEGL.so.1              libegl1             libglvnd-egl         libglvnd
libGL.so.1               libgl1              libglvnd-glx         libglvnd
libxkbcommon.so.0        libxkbcommon0       libxkbcommon         libxkbcommon
libfontconfig.so.1       libfontconfig1      fontconfig           fontconfig
libglib-2.0.so.0         libglib2.0-0        glib2                glib2
libdbus-1.so.3           libdbus-1-3         dbus-libs            dbus
libxkbcommon-x11.so.0    libxkbcommon-x11-0  libxkbcommon-x11     libxkbcommon-x11
libxcb-cursor.so.0       libxcb-cursor0      xcb-util-cursor      xcb-util-cursor
libxcb-icccm.so.4        libxcb-icccm4       xcb-util-wm          xcb-util-wm
libxcb-image.so.0        libxcb-image0       xcb-util-image       xcb-util-image
libxcb-keysyms.so.1      libxcb-keysyms1     xcb-util-keysyms     xcb-util-keysyms
libxcb-randr.so.0        libxcb-randr0       libxcb               libxcb
libxcb-render-util.so.0  libxcb-render-util0 xcb-util-renderutil  xcb-util-renderutil
libxcb-shape.so.0        libxcb-shape0       libxcb               libxcb
libxcb-util.so.1         libxcb-util1        xcb-util             xcb-util
libxcb-xkb.so.1          libxcb-xkb1         libxcb               libxcb
fonts                    fonts-dejavu-core   dejavu-sans-fonts    ttf-dejavu
'
DISPLAY_NEEDS='
Xvfb     xvfb     xorg-x11-server-Xvfb  xorg-server-xvfb
xauth    xauth    xorg-x11-xauth        xorg-xauth
xdotool  xdotool  xdotool               xdotool
'

say() { printf '%s\n' "$@" >&2; }

fail() {
    say "$@"
    exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# Starts the given command again on a virtual display, where its keys reach nothing of the user's.
# To watch it instead, name a display in CHECK_DISPLAY.
use_own_display() {
    [ "$(uname -s)" = Linux ] || return 0
    unset WAYLAND_DISPLAY
    # shellcheck disable=SC2016
    [ -n "${CHECK_DISPLAY:-}" ] || exec xvfb-run -a -s "-screen 0 1400x900x24 -noreset" \
        sh -c 'CHECK_DISPLAY=$DISPLAY exec "$@"' sh "$@"
    export DISPLAY="$CHECK_DISPLAY"
}

is_recent_python() { "$1" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

# Root runs the command line $2; anybody else is shown it. $1 says what is missing.
install_as_root() {
    if [ "$(id -u)" = 0 ]; then
        say "Installing $1..."
        DEBIAN_FRONTEND=noninteractive sh -c "$2" </dev/null >&2 && return
    fi
    say "This machine lacks $1. Run:" "" "    sudo sh -c '$2'" ""
    return 1
}

# One unreachable source fails the update, though the others may have what is needed.
apt_line() { echo "apt-get update; apt-get install -y --no-install-recommends $*"; }

make_venv() {
    for base in python3 python python3.14 python3.13 python3.12 python3.11 ""; do
        [ -n "$base" ] || fail "Boundary Explorer needs Python 3.11 or later, and none is on the PATH."
        is_recent_python "$base" && break
    done
    # Debian and Ubuntu package this part of Python apart.
    if ! "$base" -I -c 'import ensurepip' 2>/dev/null && has apt-get; then
        version=$("$base" -I -c 'import sys; print("%d.%d" % sys.version_info[:2])')
        install_as_root "Python's venv module" "$(apt_line "python$version-venv")" || exit 1
    fi
    say "Making $root/.venv..."
    "$base" -I -m venv --clear "$root/.venv" >&2 || fail "Could not make $root/.venv."
}

# $1 is "" or "[dev]".
install_package() {
    is_recent_python "$python" || make_venv
    "$python" -I "$root/scripts/install.py" "$1" || exit 1
}

# Prints column $2 of the rows in the table $1 that this machine lacks.
missing_from() {
    "$python" -I - "$1" "$2" <<'PYTHON'
import ctypes, os, shutil, sys
from pathlib import Path

def present(name):
    if name == "fonts":
        folders = "/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"
        return any(any(Path(os.path.expanduser(each)).rglob("*.[ot]t[fc]")) for each in folders)
    if ".so." not in name:
        return shutil.which(name)
    try:
        return ctypes.CDLL(name)
    except OSError:
        return False

rows = [line.split() for line in sys.argv[1].splitlines() if line]
print(*dict.fromkeys(row[int(sys.argv[2])] for row in rows if not present(row[0])))
PYTHON
}

# $1 is a table like QT_NEEDS. Fails if something in it is still missing.
install_system_packages() {
    [ "$(uname -s)" = Linux ] || return 0
    if has apt-get; then
        column=1 line=$(apt_line)
    elif has dnf; then
        column=2 line="dnf install -y "
    elif has pacman; then
        column=3 line="pacman -S --needed --noconfirm "
    else
        column=0 line=
    fi
    missing=$(missing_from "$1" "$column") || return
    [ -n "$missing" ] || return 0
    if [ -z "$line" ]; then
        say "Install these with this system's package manager: $missing"
        return 1
    fi
    install_as_root "some system packages" "$line$missing"
}
