"""`inspect`, on the lines that searches print."""

import csv
import json
import shlex
import unittest

from tests.system.harness import Site

# Each search, and the title that the picture of its best record must have.
SEARCHES = {
    "clump": "Clump of {size} blocks",
    "clump --mc 1.13 --layer nether-roof": "Clump of {size} blocks",
    "clump --mc 1.21.4 --seeds -2:1": "Clump of {size} blocks",
    "clump --layer slime --edition bedrock": "Clump of {size} chunks",
    "squares -n 2 --seeds 0:9": "2 x 2 slime square",
    "pattern #?/#. --any-orientation --edition bedrock": "2 x 2 slime pattern",
    "cluster --mask 5x3 --seed 1": "{count} slime chunks",
    "farm --height -30 --seed -1": "{blocks:,} blocks to farm",
}
FARM = "inspect", "farm", "--seed", "8675309", "--at", "-1471,-1050"


class Inspect(unittest.TestCase):
    def setUp(self) -> None:
        self.site = self.enterContext(Site())

    def test_confirms_the_best_record_of_each_kind(self) -> None:
        for search, title in SEARCHES.items():
            with self.subTest(search):
                words = "run", *search.split(), "--box", "-2500,-2500,-1,-1", "--backend", "cpu"
                line = self.site.output(*words).split("dowser inspect")[1].splitlines()[0]
                best = json.loads(self.site.output(*words, "--format", "json"))[0]
                drawn = self.site.output("inspect", *shlex.split(line, comments=True))
                self.assertEqual(drawn.splitlines()[0], title.format(**best))
                self.assertNotIn("\x1b", drawn)

    def test_takes_a_block_or_its_chunk(self) -> None:
        slime = "inspect", "slime", "--seed", "-2152535657050944081"
        drawn = self.site.output(*slime, "--at-chunk", "949,-923")
        self.assertTrue(drawn.startswith("43 slime chunks\n"))
        self.assertEqual(self.site.output(*slime, "--at", "15199,-14753"), drawn)

    def test_lists_the_chunks_to_dig(self) -> None:
        rows = list(csv.DictReader(self.site.output(*FARM, "--format", "csv").splitlines()))
        self.assertEqual(sum(int(row["blocks"]) for row in rows), 9430)
        for row in rows:
            self.assertEqual(int(row["from_x"]), 16 * int(row["chunk_x"]))
            self.assertEqual(int(row["to_z"]), 16 * int(row["chunk_z"]) + 15)

    def test_writes_a_png(self) -> None:
        file = self.site.folder / "farm.png"
        self.assertIn("9,430 blocks", self.site.output(*FARM, "--png", str(file)))
        self.assertTrue(file.read_bytes().startswith(b"\x89PNG"))

    def test_refusals(self) -> None:
        for line, advice in {
            "clump": "--at X,Z",
            "clump --at 1,2 --at-chunk 1,2": "--at-chunk",
            "clump --at 1": "X,Z",
            "clump --at-chunk 2000000000,0": "limit",
            "clump --at 1,2 --mc 1.20": "seed",
            "farm --at 1,2": "give --seed or --level",
            "farm --at 1,2 --seed 1 --height 129": "128",
            "slime --at 1,2 --seed 1 --margin 65": "--margin",
            f"clump --at 1,2 --png {self.site.folder}/no/folder.png": "folder.png",
        }.items():
            with self.subTest(line):
                done = self.site.attempt("inspect", *line.split())
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(advice, done.stderr)
