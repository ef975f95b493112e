"""The commands of docs/fleet.md, word for word, on a live coordinator."""

import json
import re
import shutil
import urllib.parse
import urllib.request
from typing import Any

from tests.deploy.support import DEPLOY, ScratchTest, documented, known_answer
from tests.system.harness import wait_until


def query_prometheus(query: str) -> list[Any]:
    url = "http://127.0.0.1:9090/api/v1/query?" + urllib.parse.urlencode({"query": query})
    try:
        with urllib.request.urlopen(url) as answer:
            series: list[Any] = json.load(answer)["data"]["result"]
    except OSError:  # It is still starting.
        return []
    return series


class OpenCoordinator(ScratchTest):
    def test_grpcurl_submits_a_job_and_reads_its_records(self) -> None:
        self.start("dowser serve --db jobs.db")
        self.start("dowser work --backend cpu --threads 1")
        self.wait_for("dowser workers --format csv | grep cpu")
        explore, submit, read, _ = documented("grpcurl")
        found = self.shell(explore)
        self.assertIn("dowser.v1.JobService", found)
        self.assertIn('"SERVING"', found)
        self.shell(submit)
        self.shell("dowser watch demo")
        records = json.loads(self.shell(read))["records"]
        self.assertEqual([f"{record['score']},{record['x']},{record['z']}" for record in records],
                         known_answer("clump --tiles 0:1 --top 3"))


class GuardedCoordinator(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        self.start("dowser serve --db jobs.db --listen 0.0.0.0:7419 --http 0.0.0.0:7420 "
                   "--advertise localhost:7419")
        self.wait_for("dowser submit clump --world --name long --access admin.access")
        self.shell(documented("Prometheus")[0])

    def test_grpcurl_takes_the_token_and_certificate(self) -> None:
        jobs = json.loads(self.shell(documented("grpcurl")[-1]))["jobs"]
        self.assertEqual([job["name"] for job in jobs], ["long"])

    def test_prometheus_scrapes_all_that_the_alerts_use(self) -> None:
        shutil.copytree(DEPLOY / "prometheus", self.folder, dirs_exist_ok=True)
        self.shell("promtool check config prometheus.yml; sed -i s/15s/1s/ prometheus.yml")
        worker = self.start("dowser work --access admin.access --backend cpu --threads 1")
        self.wait_for("dowser workers --access admin.access --format csv | grep cpu")
        worker.terminate()
        self.start("prometheus --config.file prometheus.yml --web.listen-address 127.0.0.1:9090")
        wait_until(lambda: bool(query_prometheus("up")), "Prometheus has tried to scrape")
        wait_until(lambda: bool(query_prometheus('up{job="dowser"} == 1')), "a scrape succeeds")
        alerts = (self.folder / "alerts.yml").read_text()
        selectors = set(re.findall(r"dowser_\w+(?:\{.*?\})?", alerts))
        self.assertGreater(len(selectors), 0)
        for selector in selectors:
            wait_until(lambda: bool(query_prometheus(selector)), f"there is {selector}")
