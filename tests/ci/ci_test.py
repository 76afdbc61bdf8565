"""Runs the GitHub action and the GitLab template on scratch repositories."""

import os
import shutil
import unittest

from forge import BOT, READ_TOKEN, WRITE_TOKEN
from project import ODD_BRANCH, ODD_MESSAGE, ProjectTest
from runners import ACTION, ROOT, TEMPLATE, run_action, run_gitlab_job

ACCEPT = "Round correctly\n\nPerf-Accept: '*/a' "
NO_COMMIT = "0" * 40


class GitHub(ProjectTest):
    def setUp(self):
        super().setUp()
        self.storage = self.folder / "storage"
        self.results = self.storage / "pixbench-gate"
        self.step_summary = self.folder / "step summary"
        self.action_path = ROOT

    def run_event(self, name, event, /, token=WRITE_TOKEN, branch="main", **inputs):
        self.step_summary.write_text("")
        temporary = self.folder / "runner temp"
        shutil.rmtree(temporary, ignore_errors=True)
        temporary.mkdir()
        environment = self.environment | {
            "GITHUB_ACTION_PATH": str(self.action_path),
            "GITHUB_API_URL": self.forge.url,
            "GITHUB_BASE_REF": branch,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_REF_NAME": branch,
            "GITHUB_REF_TYPE": "branch",
            "GITHUB_REPOSITORY": "owner/project",
            "GITHUB_RUN_ID": "5",
            "GITHUB_SERVER_URL": self.forge.url,
            "GITHUB_STEP_SUMMARY": str(self.step_summary),
            "GITHUB_WORKSPACE": str(self.folder),
            "RUNNER_TEMP": str(temporary),
        }
        if name != "workflow_run":
            usual = {"build": "sh build.sh", "installed": os.environ["PIXBENCH"]}
            inputs = usual | {"path": self.checkout.name} | inputs
        return run_action(inputs, {"event": event, "token": token}, environment, self.storage)

    def gate(self, tip, checkout=None, label="owner:topic", **settings):
        self.check_out(checkout or self.trial_merge(tip))
        self.forge.pulls = [{"number": 7, "head": {"label": label, "sha": tip}}]
        return self.run_event("pull_request", {"pull_request": self.forge.pulls[0]}, **settings)

    def comment_afterwards(self, tip, conclusion, branch="topic", token=WRITE_TOKEN):
        shutil.rmtree(self.checkout, ignore_errors=True)
        run = {
            "id": 5,
            "event": "pull_request",
            "conclusion": conclusion,
            "html_url": self.forge.url,
            "head_sha": tip,
            "head_branch": branch,
            "head_repository": {"owner": {"login": "fork"}},
        }
        return self.run_event("workflow_run", {"workflow_run": run}, token)

    def keep_history(self, before, commit, **settings):
        self.check_out(commit)
        return self.run_event("push", {"before": before}, **settings)

    def test_a_slower_pull_request_fails_and_its_mend_updates_the_comment(self):
        self.assert_status(self.gate(self.branch("a=2 b=1")), 1)
        self.assert_gate(self.first, a="slower", b="same")
        self.assertRegex(self.only_comment(), r"(?s)\*\*failure\*\*.*\*\*slower\*\*")
        self.assertEqual(self.step_summary.read_text(), self.only_comment())

        self.git("switch", "topic")
        self.assert_status(self.gate(self.commit("a=1 b=1")), 0)
        self.assertIn("**success**", self.only_comment())
        self.assertNotIn("**slower**", self.only_comment())

    def test_later_commits_of_the_target_are_not_the_pull_requests(self):
        tip = self.branch("a=0.5 b=1")
        merged = self.advance_main("a=1 b=2")
        merge = self.trial_merge(tip)
        self.advance_main("a=1 b=0.5")
        self.assert_status(self.gate(tip, merge), 0)
        self.assert_gate(merged, a="faster", b="same")
        self.assert_status(self.gate(tip, tip), 0)
        self.assert_gate(self.first, a="faster", b="same")

    def test_a_head_that_merged_the_target_is_no_trial_merge(self):
        self.branch("a=2 b=1")
        merged = self.advance_main("a=1 b=2")
        self.git("switch", "topic")
        self.git("merge", "-m", "Merge main", "main")
        tip = self.push()
        self.assert_status(self.gate(tip, tip), 1)
        self.assert_gate(merged, a="slower", b="same")

    def test_a_shallow_clone_finds_an_earlier_trailer(self):
        self.branch("a=2 b=1", ACCEPT)
        job = self.gate(self.commit("a=2 b=1"))
        self.assert_status(job, 0)
        self.assert_gate(self.first, a="accepted", b="same")
        self.assertNotIn("shallow", job.log)

    def test_a_fork_gets_its_comment_from_the_second_workflow(self):
        tip = self.branch("a=2 b=1")
        self.assert_status(self.gate(tip, label="fork:topic", token=READ_TOKEN), 1)
        self.assert_status(self.comment_afterwards(self.first, "failure"), 0)
        self.assert_status(self.comment_afterwards(tip, "cancelled"), 0)
        self.assert_status(self.comment_afterwards(tip, "failure", token=READ_TOKEN), 2)
        self.assertEqual(self.forge.comments, [])
        self.assert_status(self.comment_afterwards(tip, "failure"), 0)
        self.assertIn("**slower**", self.only_comment())

        shutil.rmtree(self.results)
        self.assert_status(self.comment_afterwards(tip, "failure"), 0)
        self.assertIn("no verdict", self.only_comment())

    def test_a_read_only_token_does_not_fail_the_gate(self):
        job = self.gate(self.branch("a=1 b=1"), token=READ_TOKEN)
        self.assert_status(job, 0)
        self.assertIn("posted no comment", job.log)
        self.assertIn("**success**", self.step_summary.read_text())

    def test_only_its_own_comment_is_updated_even_on_a_later_page(self):
        for _ in range(100):
            self.forge.add_comment(7, "reader", "<!-- pixbench-gate -->")
        self.forge.add_comment(7, BOT, "<!-- pixbench-gate-arm -->")
        self.forge.add_comment(7, BOT, "<!-- pixbench-gate -->")
        self.assert_status(self.gate(self.branch("a=1 b=1")), 0)
        updated = ["**success**" in each["body"] for each in self.forge.comments]
        self.assertEqual(updated, [False] * 101 + [True])

    def test_branch_names_and_commit_messages_stay_text(self):
        target = "target" + ODD_BRANCH
        base = self.branch("a=1 b=1", ODD_MESSAGE, target)
        tip = self.branch("a=2 b=1", ACCEPT + ODD_MESSAGE, ODD_BRANCH)
        job = self.gate(tip, tip, label="fork:" + ODD_BRANCH, branch=target)
        self.assert_status(job, 0)
        self.assert_gate(base, a="accepted", b="same")
        self.assertIn(ODD_MESSAGE, job.log)
        self.assertNotIn("@all", self.only_comment())
        self.assertEqual(list(self.folder.rglob("ran")), [])

        self.forge.comments.clear()
        self.assert_status(self.comment_afterwards(tip, "success", ODD_BRANCH), 0)
        self.assertIn("**accepted**", self.only_comment())
        self.assert_status(self.keep_history(base, tip, branch=ODD_BRANCH), 0)
        self.assertIn("$(touch${IFS}ran)", self.stored_gates()[0])
        self.assertEqual(list(self.folder.rglob("ran")), [])

    def test_no_value_is_written_into_a_script(self):
        scripts = [step["run"] for step in ACTION["runs"]["steps"] if "run" in step]
        self.assertGreater(len(scripts), 3)
        self.assertEqual([script for script in scripts if "${{" in script], [])

    def test_the_candidate_and_the_flags_may_have_spaces(self):
        self.environment["FOLDER"] = "my build"
        flags = "'*/a'\n--threshold '*/a= 150'"
        self.assert_status(self.gate(self.branch("a=2 b=2"), candidate="my build", flags=flags), 0)
        self.assert_gate(self.first, a="same")

    def test_a_failing_build_is_no_verdict(self):
        job = self.gate(self.branch("broken"))
        self.assert_status(job, 2)
        self.assertIn("no such type", job.log)
        self.assertIn("no such type", (self.results / "build-candidate.log").read_text())
        self.assertIn("no verdict", self.only_comment())
        self.assertNotIn("pixbench gate:", self.only_comment())

    def test_bad_input_is_refused(self):
        tip = self.branch("a=1 b=1")
        for settings, message in [
            ({"build": ""}, "build is missing"),
            ({"flags": "'median"}, "unmatched quote"),
            ({"gbench": "yes"}, "true or false"),
            ({"gbench": "true"}, "With --gbench, name the executable"),
            ({"installed": "nowhere/pixbench"}, "not an installed program"),
            ({"name": "a -->"}, "a name has only"),
            ({"branch": "gone"}, "shares with refs/heads/gone"),
        ]:
            with self.subTest(settings):
                job = self.gate(tip, tip, **settings)
                self.assert_status(job, 2)
                self.assertIn(message, job.log)
        job = self.run_event("pull_request_target", {})
        self.assert_status(job, 2)
        self.assertIn("write token", job.log)

    def test_the_installation_is_cached_until_the_source_changes(self):
        self.action_path = self.copy_pixbench()
        tip = self.branch("a=2 b=1")
        builds = []
        for source in ("one", "one", "two"):
            (self.action_path / "harness/source.cpp").write_text(source)
            job = self.gate(tip, tip, installed="", build="pixbench --version && sh build.sh")
            self.assert_status(job, 1)
            builds.append("cmake --build" in job.log)
        self.assertEqual(builds, [True, False, True])

    def test_the_history_is_kept_on_a_branch(self):
        self.assert_status(self.keep_history(NO_COMMIT, self.first), 0)
        self.commit("a=2 b=1")
        pushed = self.commit("a=2 b=1")
        self.assert_status(self.keep_history(self.first, pushed), 0)
        self.assert_gate(self.first, a="slower", b="same")
        self.assertEqual(len(self.stored_gates()), 2)
        site = (self.folder / "pixbench-site/index.html").read_text()
        self.assertTrue(pushed in site and "invert/test/a" in site)

        self.assert_status(self.keep_history(pushed, self.commit("broken")), 2)
        self.assertEqual(len(self.stored_gates()), 2)
        self.assertEqual(self.forge.comments, [])

    def test_a_night_is_stored_and_published_and_a_regression_fails_it(self):
        # Steps need three commits on each side.
        for night, status in enumerate([0, 0, 0, 0, 0, 1]):
            self.check_out(self.commit("a=1 b=1" if night < 3 else "a=2 b=1"))
            shutil.rmtree(self.folder / "pixbench-site", ignore_errors=True)
            flags = f"invert/test --samples {3 + night}"
            self.assert_status(self.run_event("schedule", {}, flags=flags), status)
        self.assertEqual(len(self.stored_gates()), 6)
        self.assertIn("slower at", (self.folder / "pixbench-site/index.html").read_text())
        self.assertIn("--build 'sh build.sh' --candidate build", self.step_summary.read_text())
        self.assertIn('failures="1"', (self.results / "junit.xml").read_text())


class GitLab(ProjectTest):
    def setUp(self):
        super().setUp()
        self.results = self.checkout / "pixbench-gate"
        self.source = self.copy_pixbench()
        self.git("init", "-b", "release", at=self.source)
        self.git("add", "--all", at=self.source)
        self.git("commit", "-m", "Release", at=self.source)

    def run_job(self, name, commit, **variables):
        self.check_out(commit)
        usual = {
            "CI_API_V4_URL": self.forge.url,
            "CI_JOB_URL": self.forge.url,
            "CI_PROJECT_DIR": str(self.checkout),
            "CI_PROJECT_URL": self.forge.url + "/owner/project",
            "PIXBENCH_BUILD": "sh build.sh",
            "PIXBENCH_REF": "release",
            "PIXBENCH_URL": self.source.as_uri(),
        }
        return run_gitlab_job(name, self.environment | usual | variables)

    def gate(self, commit, **variables):
        request = {
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.first,
            "CI_MERGE_REQUEST_IID": "7",
            "CI_MERGE_REQUEST_PROJECT_ID": "1",
        }
        return self.run_job("pixbench-gate", commit, **request, **variables)

    def test_a_fork_has_no_token_and_reports_through_junit(self):
        tip = self.branch("a=2 b=1", ODD_MESSAGE, ODD_BRANCH)
        self.advance_main("a=1 b=0.5")
        self.assert_status(self.gate(tip), 1)
        self.assert_gate(self.first, a="slower", b="same")
        junit = self.checkout / TEMPLATE["pixbench-gate"]["artifacts"]["reports"]["junit"]
        self.assertIn("<failure", junit.read_text())
        self.assertEqual(self.forge.comments, [])

    def test_merged_results_are_gated_against_the_target(self):
        tip = self.branch("a=1 b=1")
        target = self.advance_main("a=1 b=2")
        job = self.gate(
            self.trial_merge(tip),
            CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=tip,
            CI_MERGE_REQUEST_TARGET_BRANCH_SHA=target,
            PIXBENCH_NOTE_TOKEN=READ_TOKEN,
        )
        self.assert_status(job, 0)
        self.assert_gate(target, a="same", b="same")
        self.assertIn("note was not posted", job.log)

    def test_a_failing_build_replaces_the_verdict_in_the_note(self):
        self.assert_status(self.gate(self.branch("a=2 b=1"), PIXBENCH_NOTE_TOKEN=WRITE_TOKEN), 1)
        self.assertIn("**slower**", self.only_comment())
        self.assertNotIn(WRITE_TOKEN, (self.checkout / "build/environment").read_text())

        # Results that are in the checkout already must not pass for this job's.
        shutil.copytree(self.results, self.work / "pixbench-gate")
        self.assert_status(self.gate(self.commit("broken"), PIXBENCH_NOTE_TOKEN=WRITE_TOKEN), 2)
        self.assertRegex(self.only_comment(), r"(?s)\*\*failure\*\*.*no verdict")
        self.assertNotIn("**slower**", self.only_comment())

    def test_the_history_is_pushed_with_the_token(self):
        # Only the address with the token leads to a remote that takes a push.
        address = self.forge.url.replace("//", f"//store:{WRITE_TOKEN}@") + "/owner/project.git"
        self.git("config", "--global", f"url.{self.remote.as_uri()}.insteadOf", address)
        self.git("config", "--global", "url./nowhere.pushInsteadOf", self.remote.as_uri())
        job = self.run_job(
            "pixbench-history",
            self.commit("a=2 b=1"),
            CI_COMMIT_BEFORE_SHA=self.first,
            CI_COMMIT_BRANCH="main",
            PIXBENCH_STORE_TOKEN=WRITE_TOKEN,
        )
        self.assert_status(job, 0)
        self.assert_gate(self.first, a="slower", b="same")
        (stored,) = self.stored_gates()
        self.assertTrue((self.checkout / "pixbench-site/index.html").exists())
        self.assertNotIn(WRITE_TOKEN, stored + job.log)
        self.assertNotIn(WRITE_TOKEN, (self.checkout / ".git/config").read_text())


if __name__ == "__main__":
    unittest.main()
