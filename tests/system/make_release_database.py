"""Makes the database that test_releases.py holds later releases to. Run it once for each release
that adds a migration or a layout:

    python3 -m tests.system.make_release_database tests/data/release-X.Y.db

Each search is in it twice, as "NAME-done" and as "NAME-half", which is left part of the way.
"""

import sys
import time
from collections.abc import Sequence

from tests.system.harness import Site, wait_until

SEARCH_SECONDS = 0.5  # Long enough to stop in the middle, and short enough for a test to finish.

AREA_SEARCHES = {
    "clump": "clump",
    "batches": "clump --batch 3",
    "nether": "clump --layer nether-roof --mc 1.16.5",
    "modern": "clump --mc 1.21.4 --seed 42",
    "squares": "squares -n 3 --top 20 --seeds-file {seeds}",
    "pattern": "pattern ##./.## --top 20 --nearest 100,100 --seed 42",
    "cluster": "cluster --seed 42",
    "farm": "farm --seed 42",
}


def finish(site: Site, name: str, words: Sequence[str]) -> float:
    """Returns how long it was searched."""
    site.output("submit", *words, "--name", name)
    site.work("maker", "--exit-when-idle").wait()
    return float(site.status(name)["active_seconds"])


def leave_half_done(site: Site, name: str, words: Sequence[str]) -> None:
    """A worker that is told to stop reports the steps that it has finished."""
    seconds = 0.1
    while True:
        site.output("submit", *words, "--name", name)
        joined = site.log().count("working for")
        worker = site.work("maker")
        wait_until(lambda: site.log().count("working for") > joined, "the worker joins")
        time.sleep(seconds)
        worker.terminate()
        worker.wait()
        progress = site.progress(name)
        if 0 < progress < 1:
            site.output("pause", name)
            return
        site.output("delete", name)
        seconds *= 1.7 if progress == 0 else 0.4


def add_area_search(site: Site, name: str, search: Sequence[str]) -> None:
    tiles = 8
    while (seconds := finish(site, f"{name}-done", [*search, "--tiles", f"0:{tiles}"])) < (
            SEARCH_SECONDS):
        site.output("delete", f"{name}-done")
        tiles = int(tiles * min(30, 1.3 * SEARCH_SECONDS / max(seconds, 0.001)))
    leave_half_done(site, f"{name}-half", [*search, "--tiles", f"0:{tiles}"])


def main(target: str) -> None:
    with Site() as site:
        site.serve()
        seeds = site.folder / "seeds.txt"
        seeds.write_text("1\nglacier\n-7\n")
        for name, search in AREA_SEARCHES.items():
            add_area_search(site, name, search.format(seeds=seeds).split())

        groups = ["coxeter", "H4", "A3", "E7", "E7", "B4"]
        finish(site, "coxeter-done", groups)
        leave_half_done(site, "coxeter-half", groups)
        leave_half_done(site, "world", ["clump", "--world"])

        # These two are one unit each, so their twins have not begun. They are left running.
        inputs = {"claims": "#1 @ 1,3: 4x4\n#2 @ 3,1: 4x4\n#3 @ 5,5: 2x2\n",
                  "races": "Time: 9 20\nDistance: 14 75\n"}
        for kind, text in inputs.items():
            (site.folder / kind).write_text(text)
            finish(site, f"{kind}-done", [kind, str(site.folder / kind)])
        for kind in inputs:
            site.output("submit", kind, str(site.folder / kind), "--name", f"{kind}-half")
        site.output("backup", target, "--db", site.database)


if __name__ == "__main__":
    main(sys.argv[1])
