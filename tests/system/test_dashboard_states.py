"""How the dashboard shows jobs and devices while real workers come, go, fail and lie."""

import resource
import signal
from pathlib import Path

from tests.system.harness import wait_until
from tests.system.page import PHONE, PageTest

MARKUP = "<script>document.title='ran'</script><img src=x>"
LONG_SEARCH = "clump --tiles 0:1000000"
WHEN = r"on \d+ \w+ \d{4}, \d\d:\d\d"
HINT = ".status .command code"


class States(PageTest):
    def test_following_a_job(self) -> None:
        browser = self.browser
        self.visit("jobs")
        job = self.submit(f'{LONG_SEARCH} --name "{MARKUP}"')
        browser.wait_for(".jobs a", MARKUP)
        browser.click(".jobs a")
        browser.wait_for("h1", MARKUP)
        self.assertEqual(browser.text("#searched"), "0%")
        self.assertEqual(browser.text(".now code"), f"dowser work --server {self.site.address}")

        self.work(MARKUP)
        browser.wait_for(".now", "Searching on 1 device")
        browser.wait_for(".map .pin.best")
        browser.wait_for("#time-left", " ")
        self.assertNotEqual(browser.text("#searched"), "0%")
        browser.click(".figures a")
        browser.wait_for(".workers tbody th", MARKUP)
        self.assertEqual(browser.texts("body script"), [])

        browser.click(".workers a")
        urgent = self.submit(f"{LONG_SEARCH} --layer nether-roof --priority 1")
        browser.wait_for(".now", f"Waiting: job {urgent} has a higher priority")
        self.assertEqual(browser.texts("#rate, #time-left"), ["–", "–"])
        self.visit("jobs")
        self.assertIn("has a higher priority", browser.text(f"[data-key='{job}']"))
        browser.click(".filters button:nth-child(2)")
        self.settle()
        self.assertEqual(browser.texts(".jobs a, .holding"), [f"Job {urgent}", "on 1 device"])

    def test_jobs_that_take_turns(self) -> None:
        browser = self.browser
        browser.resize(*PHONE)
        self.visit(f"jobs/{self.submit(LONG_SEARCH)}")
        self.work("one")
        below = "document.querySelector('.panels').getBoundingClientRect().top + scrollY"
        browser.wait_for("#time-left", " ")
        place = browser.evaluate(below)
        for tile in range(1, 6):
            self.submit(f"clump --tiles {tile}000000:{tile + 1}000000")
        browser.wait_for(".now", "it takes turns with 5 other jobs")
        self.assertEqual(browser.evaluate(below), place)
        self.assertNotIn("–", browser.texts("#rate, #time-left"))

    def test_pausing_and_cancelling(self) -> None:
        browser = self.browser
        job = self.submit(LONG_SEARCH)
        self.dowser(f"pause {job}")
        self.visit("jobs")
        self.assertRegex(browser.text(".jobs li"), f"paused at 0% {WHEN}")
        self.visit(f"jobs/{job}")
        self.assertRegex(browser.text(".now"), f"It was paused at 0% {WHEN}")
        self.assertIn("Nothing has been searched", browser.text(".records"))
        self.run_hint(HINT)
        self.assertEqual(self.site.status(job)["state"], "running")
        self.dowser(f"cancel {job}")
        browser.wait_for(".status", "submit its search again")
        self.assertRegex(browser.text(".now"), f"It was cancelled at 0% {WHEN}")
        self.assertNotIn("demands", browser.text(".records"))

    def test_a_job_that_fails(self) -> None:
        worker = self.work("starved")
        self.visit("workers?q=starved")
        self.browser.wait_for(".workers", "idle")
        pages = int(Path(f"/proc/{worker.pid}/statm").read_text().split()[0])
        limit = pages * resource.getpagesize() + (100 << 20)
        resource.prlimit(worker.pid, resource.RLIMIT_AS, (limit, limit))
        job = self.submit("coxeter E8")
        self.visit(f"jobs/{job}")
        self.browser.wait_for(".now", "It failed")
        self.assertRegex(self.browser.text(".now"), f"at 0% {WHEN}: .*starved.*memory")
        worker.kill()
        self.run_hint(HINT)
        self.assertEqual(self.site.status(job)["state"], "running")

    def test_a_device_that_is_quarantined(self) -> None:
        browser = self.browser
        job, other = self.submit(LONG_SEARCH), self.submit(f"{LONG_SEARCH} --mc 1.16")
        self.dowser(f"cancel {other}")
        # A worker reads the job from the database, so this one reports another world's records.
        self.change_database("UPDATE specs SET spec = (SELECT spec FROM specs "
                             f"WHERE job_id = {other}) WHERE job_id = {job}")
        self.work("Ann's rig")
        browser.resize(*PHONE)
        self.visit("workers?state=quarantined")
        browser.wait_for(".workers tbody", "Ann's rig")
        self.assertIn("reported a false record", browser.text(".workers .alarming"))
        self.assert_all_is_whole()
        self.run_hint(".workers code")
        browser.wait_for("main", "Nothing matches")

    def test_a_killed_worker_with_a_namesake(self) -> None:
        twins = self.work("twin"), self.work("twin")
        self.visit("workers?q=twin")

        def wait_for(*states: str) -> None:
            wait_until(lambda: self.browser.texts(".badge") == list(states), f"they are {states}")

        wait_for("idle", "idle")
        twins[0].send_signal(signal.SIGKILL)
        wait_for("idle", "offline")
        self.work("twin")
        wait_for("idle", "idle")

    def test_an_outdated_job_that_reused_another(self) -> None:
        browser = self.browser
        self.work("one")
        first = self.submit("clump --radius 3000")
        self.dowser(f"watch {first}")
        job = self.submit("clump --radius 3300 --top 5")
        self.dowser(f"watch {job}")
        self.change_database(f"UPDATE jobs SET model_version = 0 WHERE id = {job}")
        self.visit(f"jobs/{job}")
        self.assertRegex(browser.text(".reuse"), rf"reuses 8\d.\d% of its work from job {first}\.")
        self.assertIn("Submit its search again", browser.text(".status .warning"))
        self.assertIn("searched with the old model", browser.text(".legend"))
        self.assertEqual(len(browser.texts(".map .pin")), 5)
        shade = "document.querySelector('canvas').getContext('2d').getImageData(9, 9, 1, 1).data"
        self.assertGreater(browser.evaluate(f"{shade}[3]"), 0)
        self.assertEqual(browser.text("#trouble"), "")
        self.visit("jobs")
        self.assertEqual(browser.texts(".badge"), ["done", "outdated", "done"])

    def test_a_merged_job(self) -> None:
        theirs = self.site.folder / "`my`friend.db"
        self.dowser(f"run clump --tiles 7:8 --backend cpu --db {theirs}")
        self.dowser(f"merge {theirs}")
        job = str(self.rows("jobs")[0]["id"])
        self.addCleanup(self.dowser, f"delete {job}")
        self.visit("jobs")
        self.assertIn(theirs.name, self.browser.text(".how-far"))
        self.visit(f"jobs/{job}")
        self.assertEqual(self.browser.texts(".badge"), ["done", "untrusted"])
        self.assertRegex(self.browser.text(".status"), r"merged from \S*friend.db without --trust")
        self.assertNotIn("final", self.browser.text(".figures"))
        self.dowser(f"merge {theirs} --trust")
        self.browser.wait_for(".figures", "final")
        self.assertEqual(self.browser.texts(".badge"), ["done"])
