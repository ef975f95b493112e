"""The .deb, the tarball and the container's steps, each where there is nothing else of Dowser."""

import json
import re
import shlex
import unittest
from typing import Any

from tests.deploy.fresh_root import SLOW_S, FreshRoot, package
from tests.deploy.support import DEPLOY, clump_rows, compose_config, known_answer

SEARCH = "clump --tiles 0:1 --top 3"


class Packages(unittest.TestCase):
    def check_search(self, csv: str) -> None:
        self.assertEqual(clump_rows(csv), known_answer(SEARCH))

    def check_tarball(self, release: str) -> None:
        root = FreshRoot(self, release)
        root.go_offline()
        root.run(f"tar xf {root.receive(package('*.tar.gz'))}; mv dowser-* 'moved here'; "
                 "mkdir bin; ln -s ~/'moved here'/bin/dowser bin", "alice")
        self.check_search(root.run(f"bin/dowser run {SEARCH} --format csv", "alice"))

        # Looking up a name and speaking TLS use more of the libraries.
        root.start("bin/dowser serve --db jobs.db --auth --advertise coordinator:7419", "alice")
        root.wait_for("bin/dowser workers --access admin.access", "alice")
        root.start("bin/dowser work --access admin.access", "alice")
        self.check_search(root.run(
            f"bin/dowser submit {SEARCH} --wait --format csv --access admin.access", "alice"))

    def test_the_tarball_runs_with_nothing_installed(self) -> None:
        self.check_tarball("bookworm")

    def test_the_tarball_runs_on_an_older_glibc(self) -> None:
        self.check_tarball("bullseye")

    def test_the_deb_installs_searches_and_goes_again(self) -> None:
        root = FreshRoot(self)
        root.install(package("*.deb"))
        root.go_offline()
        self.check_search(root.run(f"dowser run {SEARCH} --format csv", "alice"))
        self.assertEqual(root.run("dpkg --purge dowser >&2; find /usr /etc -name '*dowser*'"), "")

    def test_the_image_and_compose_commands_work_together(self) -> None:
        """Takes the place of an engine: it does the last stage's steps, then each service's."""
        root = FreshRoot(self)
        root.run(f"mkdir /dist; mv {root.receive(package('*.deb'))} /dist")
        stage = (DEPLOY / "docker/Dockerfile").read_text().split("\nFROM ")[-1].replace("\\\n", "")
        for step in re.findall(r"^RUN (?:--\S+ +)*(.*)", stage, re.MULTILINE):
            root.run(step, timeout_s=SLOW_S)
        root.go_offline()
        image_variables = re.findall(r"^ENV (.*)", stage, re.MULTILINE)
        services = json.loads(compose_config("compose.yaml", "compose.cpu.yaml"))["services"]

        def inside(service: Any, words: list[str] | None = None) -> str:
            own = (service.get("entrypoint") or ["dowser"]) + service["command"]
            variables = [f"{name}={value}" for name, value in service["environment"].items()]
            line = shlex.join(["env", *image_variables, *variables, *(words or own)])
            return line.replace("$$", "$")

        coordinator = services["coordinator"]
        root.start(inside(coordinator), "dowser")
        root.wait_for(inside(coordinator, coordinator["healthcheck"]["test"][1:]), "dowser")
        for _ in range(2):  # It runs at every `docker compose up`.
            root.run(inside(services["enrol"]), "dowser")
        root.start(inside(services["worker"]), "dowser")
        submit = f"dowser submit {SEARCH} --wait --format csv"
        self.check_search(root.run(inside(coordinator, submit.split()), "dowser"))
