"""What the checks of deploy/ share: their tools, the manual's commands, and a scratch folder."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.system.harness import DOWSER, PATIENCE_S, ROOT, wait_until

DEPLOY = ROOT / "deploy"

_PATH = [Path(DOWSER).parent, ROOT / ".tools/deploy/bin", ROOT / ".tools/debian/usr/bin"]
ENVIRONMENT = {"PATH": os.pathsep.join([*map(str, _PATH), os.environ["PATH"]]), "LANG": "C.UTF-8"}

STRICT_BASH = ("bash", "-euo", "pipefail", "-c")


def output_of(*command: str | Path, cwd: Path = ROOT, stdin: str = "",
              timeout_s: float = PATIENCE_S) -> str:
    """Fails, with all that the command printed, unless it succeeds."""
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, input=stdin, timeout=timeout_s,
                          capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(
            f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def documented(heading: str) -> list[str]:
    """The shell blocks under one heading of docs/fleet.md."""
    sections = re.split(r"^##+ (.*)\n", (ROOT / "docs/fleet.md").read_text(), flags=re.MULTILINE)
    return re.findall(r"```sh\n(.*?)```", sections[sections.index(heading) + 1], re.DOTALL)


def known_answer(search: str) -> list[str]:
    """The rows, as size,x,z, that tests/cases/clump.cases gives for a search."""
    cases = (ROOT / "tests/cases/clump.cases").read_text()
    return cases.split(f"$ {search}\nsize,x,z\n")[1].split("\n\n")[0].splitlines()


def clump_rows(csv: str) -> list[str]:
    """Dowser's CSV in the form of known_answer()."""
    rows = [line.split(",") for line in csv.splitlines()[1:]]
    return [f"{size},{x},{z}" for size, x, _, z, *_ in rows]


def compose_config(*files: str) -> str:
    flags = [flag for file in files for flag in ("--file", file)]
    return output_of("docker-compose", *flags, "config", "--format", "json", cwd=DEPLOY / "docker")


class ScratchTest(unittest.TestCase):
    """Each test has a folder of its own, and what it starts is killed at its end."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="dowser-deploy-")))
        self._servers: list[subprocess.Popen[bytes]] = []

    def shell(self, script: str) -> str:
        return output_of(*STRICT_BASH, script, cwd=self.folder)

    def start(self, command: str) -> subprocess.Popen[bytes]:
        with open(self.folder / "log", "a") as log:
            process = subprocess.Popen([*STRICT_BASH, f"exec {command}"], cwd=self.folder,
                                       env=ENVIRONMENT, stdout=log, stderr=log)
        self.enterContext(process)
        self.addCleanup(process.kill)
        self._servers.append(process)
        return process

    def wait_for(self, script: str) -> None:
        """Repeats it until it succeeds. Fails as soon as something that was started has failed."""
        def succeeds() -> bool:
            for server in self._servers:
                if server.poll():
                    self.fail(f"{server.args!r} failed:\n{(self.folder / 'log').read_text()}")
            return subprocess.run([*STRICT_BASH, script], cwd=self.folder, env=ENVIRONMENT,
                                  capture_output=True).returncode == 0

        wait_until(succeeds, script)
