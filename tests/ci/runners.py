"""Runs the steps of action.yml and of the GitLab template, as those services document them."""

import dataclasses
import pathlib
import re
import shutil
import subprocess

import yaml

ROOT = pathlib.Path(__file__).resolve().parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
TEMPLATE = yaml.safe_load((ROOT / "scripts/ci/gitlab-template.yml").read_text())


@dataclasses.dataclass
class Job:
    status: int = 0
    log: str = ""


def run_shell(script, folder, environment):
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )
    return Job(done.returncode, done.stdout)


def evaluate(expression, contexts):
    """Evaluates the few forms of GitHub's expressions that the action uses."""

    def translate(match):
        word = match[0]
        operators = {"&&": "and", "||": "or", "!cancelled()": "True"}
        if word in operators or word.startswith("'"):
            return operators.get(word, word)
        value = contexts
        for name in word.split("."):
            value = value.get(name, "") if isinstance(value, dict) else ""
        return repr(value)

    bare = expression.removeprefix("${{").removesuffix("}}").strip()
    return eval(re.sub(r"'[^']*'|&&|\|\||!cancelled\(\)|[a-z][\w.-]*", translate, bare))


def expand(values, contexts):
    return {
        name: re.sub(r"\$\{\{.*?\}\}", lambda match: str(evaluate(match[0], contexts)), str(value))
        for name, value in values.items()
    }


def run_other_action(name, inputs, storage):
    """Stands in for GitHub's artifact and cache actions, which copy to and from a folder."""
    kept = storage / (inputs.get("name") or inputs["key"])
    if name in ("actions/upload-artifact@v4", "actions/cache/save@v4"):
        shutil.rmtree(kept, ignore_errors=True)
        shutil.copytree(inputs["path"], kept, symlinks=True)
        return Job(), {}
    if kept.exists():
        shutil.copytree(kept, inputs["path"], symlinks=True, dirs_exist_ok=True)
    if name == "actions/cache/restore@v4":
        return Job(), {"cache-hit": "true" if kept.exists() else ""}
    assert name == "actions/download-artifact@v4", name
    return Job(0 if kept.exists() else 1), {}


def run_action(inputs, github, environment, storage):
    """Returns the status of the first step that failed, and the output of all."""
    assert inputs.keys() <= ACTION["inputs"].keys()
    defaults = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
    contexts = {"inputs": defaults | inputs, "github": github, "steps": {}}
    output_file = pathlib.Path(environment["RUNNER_TEMP"]) / "output"
    job = Job()
    for step in ACTION["runs"]["steps"]:
        record = contexts["steps"][step.get("id")] = {"outcome": "skipped"}
        condition = step.get("if", "'always'")
        if (job.status and "!cancelled()" not in condition) or not evaluate(condition, contexts):
            continue
        if "uses" in step:
            done, outputs = run_other_action(step["uses"], expand(step["with"], contexts), storage)
        else:
            output_file.write_text("")
            folder = expand(step, contexts).get("working-directory", ".")
            done = run_shell(
                step["run"],
                pathlib.Path(environment["GITHUB_WORKSPACE"], folder),
                environment | expand(step["env"], contexts) | {"GITHUB_OUTPUT": str(output_file)},
            )
            outputs = dict(line.split("=", 1) for line in output_file.read_text().splitlines())
        record.update(outcome="failure" if done.status else "success", outputs=outputs)
        job.log += done.log
        if not job.status and not step.get("continue-on-error"):
            job.status = done.status
    return job


def run_gitlab_job(name, environment):
    job = TEMPLATE[TEMPLATE[name]["extends"]] | TEMPLATE[name]
    script = "\n".join(job["before_script"] + job["script"])
    return run_shell(script, environment["CI_PROJECT_DIR"], environment)
