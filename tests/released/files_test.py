"""Today's driver must open, whole, the files that the released one stored."""

import base64
import html
import json
import unittest
from xml.etree import ElementTree

from schemas import misfits
from support import FILES, ReleasedTest, load


def matching(*patterns):
    found = [sorted(FILES.glob(pattern)) for pattern in patterns]
    assert all(found), f"one of {patterns} matches no file"
    return [str(path.relative_to(FILES)) for paths in found for path in paths]


RUNS = matching("run/results.json", "failed/results.json", "cut/results.json", "cut/unfinished/*")
SHARDS = ["shard-1/gate.json", "shard-2/gate.json"]
GATES = ["gate/gate.json", "gbench/gate.json", *SHARDS]
STORED = matching("store/*.json")


def without_thumbnails(record):
    for notes in record["algorithms"].values():
        notes.pop("thumbnails", None)
    return record


def tests_in(junit):
    """The name and the outcome of each test, without the sentences."""
    return sorted(
        (each.get("classname"), each.get("name"), [(part.tag, part.get("type")) for part in each])
        for each in ElementTree.parse(junit).iter("testcase")
    )


class Files(ReleasedTest):
    def history(self, store):
        history = json.loads(self.pixbench("history", "show", "--store", store, "--json"))
        return history | {"series": {series["id"]: series for series in history["series"]}}

    def page(self, name):
        return html.unescape((self.folder / name).read_text())

    def test_each_fits_todays_schema(self):
        schemas = {"search/tune.json": "tune", "search/schedule.json": "schedule"}
        schemas |= {"printed/compare.json": "compare", "printed/history.json": "history"}
        for name in RUNS + GATES + STORED:
            schemas[name] = "gate" if "verdicts" in load(FILES / name) else "results"
        for name, schema in schemas.items():
            with self.subTest(name):
                content, file = load(FILES / name), f"{schema}.schema.json"
                self.assertEqual(misfits(content, file), [])
                self.assertNotEqual(misfits(content | {"format": "other"}, file), [])

    def test_a_new_store_keeps_every_field(self):
        for index, name in enumerate(RUNS + GATES + STORED):
            with self.subTest(name):
                self.pixbench("history", "add", name, "--store", f"new-{index}")
                (stored,) = (self.folder / f"new-{index}").glob("*.json")
                self.assert_whole(without_thumbnails(load(FILES / name)), load(stored))

    def test_every_field_of_a_result_survives_a_resumed_run(self):
        # A store copies JSON, whereas a resumed run reads each result and writes it again.
        run = ["run", "flip/python/right", "--worker", self.python_worker(), "--samples", "1"]
        run += ["--size", "8x8", "--size", "999x1", "--timeout", "600", "--out", "resumed"]
        out, stalled = self.folder / "resumed", self.folder / "stalled"
        self.interrupt_when(stalled.exists, *run)

        # A checkpoint's name hashes the machine and the worker, so it must be one of today's.
        (checkpoint,) = out.glob("unfinished/*.json")
        old = load(FILES / matching("cut/unfinished/*")[0])
        old["results"] = [result for name in RUNS for result in load(FILES / name)["results"]]
        checkpoint.write_text(json.dumps(old))
        stalled.unlink()
        self.interrupt_when(stalled.exists, *run, "--resume")
        self.assert_whole(old["results"], load(out / "results.json")["results"])

    def test_compare_says_all_that_it_said(self):
        files = ["a=run/results.json", "b=cut/results.json", "c=failed/results.json"]
        printed = self.pixbench("compare", *files, "d=run/benchmark.json", "--json")
        old, new = load(FILES / "printed/compare.json"), json.loads(printed)
        # There may be more of these, in other words.
        for prose in ("cautions", "differences"):
            self.assertGreaterEqual(len(new[prose]), len(old.pop(prose)))
        self.assert_whole(old, new, {"reason"})

    def test_history_has_the_same_series_and_says_all_that_it_said(self):
        old, new = load(FILES / "printed/history.json"), self.history("store")
        old["series"] = {series["id"]: series for series in old["series"]}
        self.assertEqual(new["series"].keys(), old["series"].keys())
        self.assert_whole(old, new, {"text", "confirm"})

    def test_adding_a_stored_file_again_changes_nothing(self):
        before = self.history("store")
        self.pixbench("history", "add", "run/results.json", *STORED, "--store", "store")
        self.assertEqual(self.history("store"), before)

    def test_a_later_run_continues_its_series(self):
        before = self.history("store")["series"]
        later = ["--commit", "1a7e" * 10, "--commit-time", "2040-01-01T00:00:00Z"]
        run = load(FILES / "run/results.json") | {"started": "2040-01-01T01:00:00Z"}
        (self.folder / "later.json").write_text(json.dumps(run))
        self.pixbench("history", "add", "later.json", "--store", "store", *later)
        after = self.history("store")["series"]
        self.assertEqual(after.keys(), before.keys())
        grown = [key for key in after if after[key]["points"] != before[key]["points"]]
        statuses = [result["status"] for result in load(FILES / "run/results.json")["results"]]
        self.assertEqual(len(grown), statuses.count("ok"))

    def test_report_shows_each_run(self):
        for name in RUNS:
            with self.subTest(name):
                self.pixbench("report", name, "--out", "page")
                page, run = self.page("page/report.html"), load(FILES / name)
                facts = [run["machine"]["cpu"], run["machine"]["kernel"], *run["warnings"]]
                facts += [run["source"]["commit"][:7], run["source"]["branch"]]
                for build in run["workers"].values():
                    facts += [build["compiler"], build["flags"], *build["libraries"].values()]
                facts += [each["variant"].split("/")[-1] for each in run["results"]]
                self.assertEqual([fact for fact in facts if fact not in page], [])

    def test_report_embeds_the_thumbnails(self):
        self.pixbench("report", "run")
        for name in matching("run/thumbnails/*"):
            picture = base64.b64encode((FILES / name).read_bytes()).decode()
            self.assertTrue(picture in self.page("run/report.html"), name)

    def test_report_shows_the_benchmark_file(self):
        self.pixbench("report", "run/benchmark.json", "--out", "page")
        for benchmark in load(FILES / "run/benchmark.json")["benchmarks"]:
            self.assertIn(benchmark["name"], self.page("page/report.html"))

    def test_report_shows_each_gate_and_merges_the_shards(self):
        for kind, names in {"gate": GATES[:1], "gbench": GATES[1:2], "shards": SHARDS}.items():
            with self.subTest(kind):
                self.pixbench("report", *names, "--out", "page")
                released = tests_in(FILES / f"printed/{kind}.junit.xml")
                self.assertEqual(tests_in(self.folder / "page/junit.xml"), released)
                page, summary = self.page("page/report.html"), self.page("page/summary.md")
                self.assertTrue(summary.startswith("<!-- pixbench-gate -->"))
                for verdict in (each for name in names for each in load(FILES / name)["verdicts"]):
                    self.assertIn(verdict["variant"], page)
                    if verdict["verdict"] in ("slower", "failed"):
                        self.assertIn(verdict["rerun"], summary)

    def test_report_shows_the_store(self):
        self.pixbench("report", "--store", "store", "--out", "site")
        site = self.page("site/index.html")
        for series in load(FILES / "printed/history.json")["series"]:
            self.assertIn(series["id"], site)

    def test_the_config_chooses_the_same_cases(self):
        self.pixbench("run", "--config", "config.toml")
        old, new = (
            load(FILES / "configured/results.json"),
            load(self.folder / "from-config/results.json"),
        )
        self.assertEqual(new["seed"], old["seed"])
        # A series goes on only if today's result names its case as the released one did.
        fields = ["variant", "revision", "type", "width", "height", "planes", "params", "dataset"]
        fields += ["input_hash", "threads", "ranks", "isa_asked", "device", "clock", "cache"]
        fields += ["status", "samples_asked"]
        chosen = [{field: result[field] for field in fields} for result in old["results"]]
        self.assert_whole(chosen, new["results"])


if __name__ == "__main__":
    unittest.main()
