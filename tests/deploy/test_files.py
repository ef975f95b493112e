"""Each file of deploy/, and each that is installed, as its own checker sees it."""

import json

from tests.deploy.support import DEPLOY, ScratchTest, compose_config, output_of
from tests.system.harness import ROOT


class Installed(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        output_of("cmake", "--install", ROOT / "build", "--prefix", self.folder / "usr")

    def test_systemd_has_no_objection(self) -> None:
        # It looks for the program in its own path, and a misspelt setting is only a warning.
        said = self.shell("""
            unshare --mount sh -ec '
              mount --bind usr/bin /usr/local/bin
              systemd-analyze verify --man=no usr/lib/systemd/system/*' 2>&1""")
        self.assertEqual(said, "")

    def test_systemd_rates_both_units_as_well_confined(self) -> None:
        for unit in ("coordinator", "worker"):
            self.shell("systemd-analyze security --offline=yes --threshold=25 "
                       f"usr/lib/systemd/system/dowser-{unit}.service")

    def test_the_manual_page_renders(self) -> None:
        page = self.shell("man --warnings -M usr/share/man dowser 2>warnings")
        self.assertIn("exit-when-idle", page)
        self.assertEqual((self.folder / "warnings").read_text(), "")

    def test_bash_loads_the_completion(self) -> None:
        self.assertIn("-F", self.shell(
            "source usr/share/bash-completion/completions/dowser; complete -p dowser"))

    def test_the_protos_compile(self) -> None:
        self.shell("cd usr/share/dowser/proto; protoc -o /dev/null dowser/v1/*.proto")


class Sources(ScratchTest):
    def test_buf_lint(self) -> None:
        output_of("env", f"HOME={self.folder}", "buf", "lint")

    def test_compose_gives_the_worker_the_gpus(self) -> None:
        worker = json.loads(compose_config("compose.yaml"))["services"]["worker"]
        self.assertEqual(worker["command"], ["work", "--backend", "cuda"])
        self.assertEqual(worker["deploy"]["resources"]["reservations"]["devices"],
                         [{"driver": "nvidia", "count": -1, "capabilities": ["gpu"]}])

    def test_compose_for_the_cpu_asks_for_none(self) -> None:
        config = compose_config("compose.yaml", "compose.cpu.yaml")
        self.assertNotIn("nvidia", config)
        self.assertEqual(json.loads(config)["services"]["worker"]["command"],
                         ["work", "--backend", "cpu"])

    def test_alerts_fire_when_they_should(self) -> None:
        output_of("promtool", "check", "rules", DEPLOY / "prometheus/alerts.yml")
        output_of("promtool", "test", "rules", ROOT / "tests/deploy/alerts_test.yml")
