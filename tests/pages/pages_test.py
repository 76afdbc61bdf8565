"""Opens every kind of page in headless Chromium, and uses it as a reader would."""

import functools
import http.server
import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest

import made_up

try:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.common.by import By
    from selenium.webdriver.common.keys import Keys
    from selenium.webdriver.support.wait import WebDriverWait
except ImportError:
    webdriver = None

RUNS = 60
FIRST_BAD = made_up.commit_of(RUNS // 2)
WIDEST_SCRIPT = """
    for (const s of document.querySelectorAll("section")) s.style.contentVisibility = "visible";
    return document.documentElement.scrollWidth"""


def start_browser():
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage"):
        options.add_argument(f"--{flag}")
    options.add_argument("--window-size=1280,1400")
    # The browser reaches no host but the test's own server.
    options.add_argument("--no-proxy-server")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        made_up.write_files(cls.folder / "files", RUNS, 9)
        cls.pixbench("history", "add", *(cls.folder / "files").iterdir(), "--store", "store")
        cls.pixbench("report", "--store", "store", "--out", "site")
        cls.browser = cls.enterClassContext(start_browser())

    @classmethod
    def pixbench(cls, *arguments, **environment):
        command = [os.environ["PIXBENCH"], *arguments]
        settings = os.environ | environment
        done = subprocess.run(command, cwd=cls.folder, env=settings, capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr

    def open(self, path, root=None):
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.page = f"{root or self.folder.as_uri()}/{path}"
        self.browser.get(self.page)

    def tearDown(self):
        # A test that is skipped opens no page.
        if not hasattr(self, "page"):
            return
        self.check_phone_and_print()
        self.assertEqual(self.browser.get_log("browser"), [])
        log = self.browser.get_log("performance")
        events = [json.loads(entry["message"])["message"] for entry in log]
        sent = [each["params"] for each in events if each["method"] == "Network.requestWillBeSent"]
        addresses = {each["request"]["url"] for each in sent}
        requests = {each for each in addresses if not each.startswith("data:")}
        self.assertEqual(requests, {self.page.partition("#")[0]})
        self.assertEqual(self.all("img[src=x]"), [])

    def check_phone_and_print(self):
        """Nothing may stick out of a phone's screen, or out of a sheet of A4."""
        command = self.browser.execute_cdp_cmd
        for media, width in (("screen", 375), ("print", 718)):
            screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
            command("Emulation.setDeviceMetricsOverride", screen)
            command("Emulation.setEmulatedMedia", {"media": media})
            wide = self.browser.execute_script(WIDEST_SCRIPT)
            command("Emulation.clearDeviceMetricsOverride", {})
            command("Emulation.setEmulatedMedia", {"media": ""})
            self.assertLessEqual(wide, width, media)

    def tab_to(self, text):
        for _ in range(100):
            webdriver.ActionChains(self.browser).send_keys(Keys.TAB).perform()
            focused = self.browser.switch_to.active_element
            if focused.tag_name in ("a", "button", "summary") and text in focused.text:
                self.assertNotEqual(focused.value_of_css_property("outline-style"), "none")
                return focused
        return self.fail(f"the Tab key never reaches {text}")

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def until(self, condition):
        return WebDriverWait(self.browser, 30, 0.05).until(lambda _: condition())

    def click_text(self, tag, text):
        self.browser.find_element(By.XPATH, f"(//{tag}[contains(., '{text}')])[1]").click()

    def open_series(self, name):
        self.open(f"site/index.html#q={name}")
        self.all("#rows a")[0].click()
        self.until(lambda: self.all("#detail svg"))

    def test_the_site_opens_on_recent_regressions_with_links_to_commits(self):
        self.open("site/index.html")
        regressions = self.texts("#regressions .incident")
        self.assertEqual(len(regressions), 2)
        self.assertRegex(regressions[0], r"(?s)warp/halide/tiles.*paired ratios of \d+ gates")
        self.assertIn(f"first bad {FIRST_BAD[:10]}", regressions[1])
        self.assertIn(made_up.HOSTILE, "".join(regressions))
        links = [link.get_attribute("href") for link in self.all("#regressions a.commit")]
        self.assertIn(f"https://example.org/pixbench/commit/{FIRST_BAD}", links)
        self.assertEqual(len(self.all("#rows svg.spark")), 9)

    def test_the_site_opens_on_failures_and_then_on_what_is_missing(self):
        shutil.copytree(self.folder / "store", self.folder / "troubled")
        night = made_up.run(RUNS, RUNS, 8)
        night["results"][0] |= {"status": "wrong", "reason": made_up.HOSTILE}
        night["warnings"] = ["the machine is busy: other work took 90% of the CPUs"]
        (self.folder / "troubled/night.json").write_text(json.dumps(night))
        self.pixbench("report", "--store", "troubled", "--out", "troubled-site")
        self.open("troubled-site/index.html")
        headings = ["Failing now", "No longer measured", "Regressions"]
        self.assertEqual(self.texts("#findings h2")[:3], headings)
        self.assertIn(made_up.HOSTILE, self.texts("#failing-now")[0])
        latest = " ".join(self.texts("#rows td:nth-child(3)"))
        for word in ("failed", "not measured", "(busy)"):
            self.assertIn(word, latest)

    def test_search_and_sorting_are_in_the_address_also_on_a_server(self):
        handler = functools.partial(QuietHandler, directory=self.folder)
        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        self.open("site/", f"http://127.0.0.1:{server.server_port}")
        self.all("#search")[0].send_keys("SHARPEN u8")
        self.until(lambda: len(self.all("#rows tr")) == 3)
        for order in ("ascending", "descending"):
            self.click_text("button", "Latest")
            self.until(functools.partial(self.all, f"th[aria-sort={order}]"))
        rows = self.texts("#rows td:first-child")
        self.assertEqual([row.split("radius=")[1][0] for row in rows], ["3", "2", "1"])
        self.browser.refresh()
        self.assertEqual(self.texts("#rows td:first-child"), rows)

    def test_a_chart_has_hover_and_a_zoom_that_can_be_shared(self):
        self.open_series("blur+radius=1/")
        self.assertRegex(" ".join(self.texts("#detail .label")), r"^\+\d\d\.\d% build$")
        self.assertIn("GNU 12.2.0 → GNU 13.1.0", self.texts("#detail li")[-1])
        chart = self.all("#detail svg")[0]
        webdriver.ActionChains(self.browser).move_to_element(chart).perform()
        self.assertRegex(self.all(".tip")[0].text, r"ms\n[0-9a-f]{10}, 2027")
        chart.send_keys(Keys.ARROW_RIGHT)

        def dots():
            return self.all("#detail .dots")[0].get_attribute("d").count("M")

        self.assertEqual(dots(), RUNS)
        webdriver.ActionChains(self.browser).drag_and_drop_by_offset(chart, 200, 0).perform()
        self.until(lambda: self.all("#zoom-out"))
        zoomed = dots()
        self.assertLess(zoomed, RUNS / 3)
        self.browser.refresh()
        self.assertEqual(dots(), zoomed)
        self.all("#zoom-out")[0].click()
        self.until(lambda: not self.all("#zoom-out"))
        self.assertEqual(dots(), RUNS)

    def test_chained_ratios_show_their_gap(self):
        self.open_series("warp+radius=1/")
        self.assertEqual(self.texts("#detail .gap"), ["gap"])
        self.assertIn("pixbench gate --base-rev", self.all("#detail .command")[0].text)

    def test_an_empty_store_and_a_stale_address_say_so(self):
        (self.folder / "empty").mkdir()
        self.pixbench("report", "--store", "empty", "--out", "empty-site")
        self.open("empty-site/index.html#series=gone&sort=__proto__")
        self.assertIn("The store is empty", self.texts("#extent")[0])
        self.assertIn("not in this store", self.texts("#findings")[0])

    def check_sorting_and_filter(self, heading, word, matches):
        section = self.all(".results")[0]

        def shown():
            rows = section.find_elements(By.CSS_SELECTOR, "tbody tr:not([hidden])")
            return [row.text for row in rows]

        button = section.find_element(By.XPATH, f".//button[contains(., '{heading}')]")
        button.click()
        ascending = shown()
        button.click()
        self.assertGreater(len(ascending), matches)
        self.assertEqual(shown(), ascending[::-1])
        section.find_element(By.TAG_NAME, "input").send_keys(word)
        self.assertEqual(len(shown()), matches)

    def test_the_report_of_a_run(self):
        self.pixbench("report", "files/run-0.json", "--out", "run")
        self.open("run/report.html")
        self.check_sorting_and_filter("Best", "radius=2", 1)
        self.click_text("nav/a", "warp")
        self.assertEqual(self.texts("section:target h2"), ["warp"])

    def test_the_comparison(self):
        runs = (f"old{made_up.HOSTILE}=files/run-0.json", "new=files/run-59.json")
        self.pixbench("compare", *runs, "--out", "compare")
        self.open("compare/report.html")
        self.assertIn(made_up.HOSTILE, self.texts("header")[0])
        self.check_sorting_and_filter("new", "sharpen", 3)

    def test_a_comparison_of_repeats_opens_on_its_answer_and_works_by_keyboard(self):
        old, new = (0, 1, 2), (57, 58, 59)
        runs = [f"{'old' if n in old else 'new'}=files/run-{n}.json" for n in old + new]
        self.pixbench("compare", *runs, "--out", "repeats")
        self.open("repeats/report.html")
        self.assertRegex(self.texts(".banner")[0], r"\(\d\.\d+ to \d\.\d+\)")
        self.assertLess(self.all(".whiskers")[0].location["y"], 400)
        self.assertIn("too close to call", self.texts(".why"))
        self.tab_to("Why").send_keys(Keys.ENTER)
        self.assertEqual(self.texts("th[aria-sort]"), ["Why"])
        letters = "return getComputedStyle(arguments[0], '::after').content"
        keys = [self.browser.execute_script(letters, each) for each in self.all("th .key")]
        self.assertEqual(keys, ['"A"', '"B"'])

    def test_the_page_of_a_score(self):
        case = {"variant": "invert/test/a", "type": "u8", "size": "50x40", "group": made_up.HOSTILE}
        (self.folder / "cases.json").write_text(json.dumps({"version": 1, "cpu": [case]}))
        flags = ["--worker", os.environ["PIXBENCH_SCRIPTED_WORKER"], "--cases=cases.json"]
        scripted = {"VARIANTS": "a=clock:0.001", "PIXBENCH_SIMULATED_CLOCK": "1"}
        self.pixbench("score", *flags, "--sustain=0.001", **scripted)
        self.open("pixbench-score/report.html")
        self.assertEqual(self.texts(".scores b"), ["2.00", "2.00"])
        self.assertEqual(self.texts(".groups th"), [made_up.HOSTILE])
        self.assertGreaterEqual(len(self.all("svg circle")), 6)

    def test_the_report_of_a_gate(self):
        pairs = [f"--pair=*/a=*/{name}" for name in "bcd"]
        worker = os.environ["PIXBENCH_SCRIPTED_WORKER"]
        scripted = {"VARIANTS": "a=1 b=1.1 c=0.9 d=1", "PIXBENCH_SIMULATED_CLOCK": "1"}
        self.pixbench("gate", "--worker", worker, *pairs, **scripted)
        self.open("pixbench-gate/report.html")
        places = [dot.location["x"] for dot in self.all(".estimate")]
        self.assertTrue(places[0] > places[2] > places[1], places)
        self.check_sorting_and_filter("Verdict", "faster", 1)

    def test_a_profile_has_a_flame_graph_that_zooms(self):
        worker = os.environ["PIXBENCH_STAGES_WORKER"]
        self.pixbench("profile", "--worker", worker, "--seconds=0.2", SLOWED="second")
        self.open("pixbench-profile/report.html")
        frames = {frame.text: frame for frame in self.all(".flame > *")}
        small, large = frames["stages::first_stage"], frames["stages::second_stage"]
        self.assertGreater(large.size["width"], small.size["width"])
        small.click()
        self.assertAlmostEqual(small.size["width"], self.all(".flame")[0].size["width"], delta=3)
        self.assertFalse(large.is_displayed())

    def skip_without(self, variant):
        listed = subprocess.run([os.environ["PIXBENCH"], "list", variant], capture_output=True)
        if listed.returncode != 0:
            self.skipTest(f"this build has no {variant}")

    def test_the_scaling_of_jobs(self):
        self.skip_without("edges/mpi")
        sweep = ("--size=64x64", "--size=64x128", "--ranks=1", "--ranks=2")
        self.pixbench("run", "edges/mpi", *sweep, "--samples=1", "--out=jobs")
        self.open("jobs/report.html")
        kinds = [title.split()[0] for title in self.texts(".scaling h3")]
        self.assertEqual(kinds, ["Strong", "Strong", "Weak"])
        self.assertEqual(len(self.all(".scaling circle")), 3 * 2 * 2)
        self.click_text("summary", "ranks=2")
        self.assertEqual(len(self.all(".job[open] tbody tr")), 2)

    def test_the_report_of_a_search(self):
        self.skip_without("sobel/halide")
        self.pixbench("tune", "sobel", "--size=64x64", "--candidates=1")
        self.open("pixbench-tune/report.html")
        self.assertIn("halide/sliding_rows", self.texts(".keys span"))
        self.assertEqual(len(self.all("svg circle")), 1)


if __name__ == "__main__":
    if webdriver is None or shutil.which("chromedriver") is None:
        print("The pages need Selenium and chromedriver, which 'scripts/setup test' installs.")
        sys.exit(77)
    unittest.main()
