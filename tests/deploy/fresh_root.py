"""A fresh Debian 12 in a folder, whose processes run in namespaces of their own."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.deploy.support import STRICT_BASH, output_of
from tests.system.harness import PATIENCE_S, ROOT, wait_until

KEPT = ROOT / "build/roots"
PACKAGES = Path(os.environ.get("DOWSER_PACKAGES", KEPT / "dist")).resolve()

SLOW_S = 4 * 3600  # For installing and building.

# Runs as the first process of the new namespaces, and ends them when its stdin closes.
_BOOT = """
root=$1 kept=$2 network=$3
mount --bind "$root" "$root"
mount -t proc proc "$root/proc"
mount --bind -o ro "$root/proc/sys" "$root/proc/sys"  # The kernel's settings are the host's too.
mount -t sysfs -o ro sysfs "$root/sys"
mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
mount -t tmpfs tmpfs "$root/dev/shm"
mount --bind "$kept/ccache" "$root/var/cache/ccache"
hostname fresh
if [ "$network" = loopback ]; then
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo  # Slurm resolves no name on a host with only 127.0.0.1.
fi
exec chroot "$root" bash -c 'echo up; while read -r; do :; done'
"""


def _debian_mirror() -> str:
    mirrors = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Codename: bookworm")
    if not mirrors:
        raise AssertionError("apt has no source of Debian 12, or needs `apt-get update`")
    return mirrors.split()[0]


def _pristine_root(release: str) -> Path:
    """The least that debootstrap makes. It is made once, and only ever copied."""
    root = KEPT / release
    if not root.exists():
        partial = KEPT / f"{release}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        output_of("unshare", "--mount", "debootstrap", "--variant=minbase", release, partial,
                  _debian_mirror(), timeout_s=SLOW_S)
        (partial / "etc/hosts").write_text("127.0.0.1 localhost fresh coordinator\n")
        (partial / "etc/dpkg/dpkg.cfg.d/no-sync").write_text("force-unsafe-io\n")
        (partial / "var/cache/ccache").mkdir()
        partial.rename(root)
    return root


def package(pattern: str) -> Path:
    found = sorted(PACKAGES.glob(pattern), key=lambda path: path.stat().st_mtime)
    if not found:
        raise AssertionError(f"{PACKAGES} has no {pattern}; run the readme check first")
    return found[-1]


class FreshRoot:
    """It has a user `alice`, and lasts as long as the test."""

    def __init__(self, test: unittest.TestCase, release: str = "bookworm") -> None:
        (KEPT / "ccache").mkdir(parents=True, exist_ok=True)
        self.path = Path(test.enterContext(tempfile.TemporaryDirectory(dir=KEPT))) / "root"
        output_of("cp", "-a", _pristine_root(release), self.path)
        self._boot("host")
        test.addCleanup(self._shut_down)
        self.run("useradd --create-home --shell /bin/bash alice; chown alice /var/cache/ccache")

    def _boot(self, network: str) -> None:
        self._init = subprocess.Popen(
            ["unshare", "--mount", "--uts", "--pid", "--fork", "--kill-child",
             *([] if network == "host" else ["--net"]),
             "sh", "-ec", _BOOT, "-", str(self.path), str(KEPT), network],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert self._init.stdout is not None
        if self._init.stdout.readline() != "up\n":
            raise AssertionError("cannot make the namespaces")
        self._pid = output_of("ps", "-o", "pid=", "--ppid", str(self._init.pid)).strip()

    def _shut_down(self) -> None:
        self._init.communicate()

    def go_offline(self) -> None:
        """Ends all its processes, and goes on with a loopback of its own and no other network."""
        self._shut_down()
        self._boot("loopback")

    def _entering(self, script: str, user: str) -> list[str]:
        return ["nsenter", "--target", self._pid, "--mount", "--uts", "--pid", "--net", "--root",
                "--wd", "setpriv", "--reuid", user, "--regid", user, "--init-groups", "--reset-env",
                *STRICT_BASH, f"cd; {script}"]

    def run(self, script: str, user: str = "root", timeout_s: float = PATIENCE_S) -> str:
        return output_of(*self._entering(script, user), timeout_s=timeout_s)

    def start(self, script: str, user: str = "root") -> None:
        self.run(f"({script}) </dev/null >>/tmp/{user}.log 2>&1 &", user)

    def wait_for(self, script: str, user: str = "root") -> None:
        command = self._entering(script, user)
        try:
            wait_until(lambda: subprocess.run(command, capture_output=True).returncode == 0, script)
        except TimeoutError as error:
            error.add_note(self.run("tail -n 30 /tmp/*.log"))
            raise

    def install(self, *packages: str | Path) -> None:
        """Each is a name, or the path of a .deb on the host."""
        names = [name if isinstance(name, str) else self.receive(name) for name in packages]
        self.run("apt-get update; DEBIAN_FRONTEND=noninteractive "
                 f"apt-get install -y --no-install-recommends {' '.join(names)}", timeout_s=SLOW_S)

    def receive(self, file: Path) -> str:
        """Copies a file in, and gives its path there."""
        shutil.copy(file, self.path / "tmp")
        return f"/tmp/{file.name}"
