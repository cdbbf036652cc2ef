#!/usr/bin/env bash
# Proves that no step of the installation is hidden. On a bare Debian 12, as an ordinary user with sudo, it runs the
# README's first block of commands on the last commit. It then installs the packages made there on a second bare one.
#
#   sudo bash tests/install/bare_debian.sh FOLDER [MIRROR]
#
# FOLDER must be new, and is left for inspection (about 4 GB). MIRROR is by default the one that apt uses here.
# Needs debootstrap and git.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
folder=$(realpath "${1:?name a new folder}")
# shellcheck disable=SC2016 # the format is apt's
mirror=${2:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}

# inside ROOT USER COMMANDS. Mounts and processes are private, and end with it. In a mere chroot, Chromium could
# not make its sandbox.
inside() {
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --mount --pid --fork --kill-child bash -ec '
    mount --bind "$1" "$1" && cd "$1"
    mount -t proc proc proc && mount --rbind /dev dev
    pivot_root . mnt && umount --lazy /mnt
    env -i /usr/sbin/runuser --login "$2" --command "set -e; $3"' - "$@" </dev/null
}

mkdir "$folder"
builder=$folder/builder
target=$folder/target
debootstrap --variant=minbase --include=sudo bookworm "$builder" "$mirror" >"$folder/debootstrap.log"
printf '127.0.0.1 localhost %s\n' "$(hostname)" >"$builder/etc/hosts"
inside "$builder" root 'useradd --create-home --shell /bin/bash user; echo "user ALL=NOPASSWD: ALL" >/etc/sudoers.d/user'
cp -a "$builder" "$target"

git clone --quiet "file://$(git -C "$here" rev-parse --show-toplevel)" "$builder/home/user/scalerace"
# shellcheck disable=SC2016 # the backticks are Markdown's
commands=$(sed -n '/^```sh$/,/^```$/{/^```$/q; /^```/!p}' "$builder/home/user/scalerace/README.md")
[[ $commands == *'./dev run '*'./dev test'* ]]
inside "$builder" user "sudo chown -R user: scalerace; cd scalerace; set -x; $commands"
inside "$builder" user 'scalerace/dev package'

cp "$builder"/home/user/scalerace/build/packages/*.deb "$here/installed.sh" "$target/opt"
apt_install='DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends'
inside "$target" root "apt-get update -qq; $apt_install /opt/scalerace_*.deb >/dev/null"
inside "$target" user 'source /opt/installed.sh; runs_incidents scalerace
  scalerace timeline /usr/share/doc/scalerace/docs/samples/incident --tz Europe/Berlin >/dev/null'
inside "$target" root "$apt_install /opt/libscalerace-dev_*.deb g++ cmake make >/dev/null"
inside "$target" user 'source /opt/installed.sh; builds_example /usr example'
echo "the README's commands and the packages work on a bare Debian 12"
