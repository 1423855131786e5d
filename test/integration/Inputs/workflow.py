"""Runs a GitHub workflow's jobs here: workflow.py <file> <repository> <directory>.

It knows only the actions and expressions that ours uses, and installs nothing.
"""

import os
import pathlib
import re
import shutil
import subprocess
import sys

import yaml

workflow = yaml.safe_load(pathlib.Path(sys.argv[1]).read_text())
repository, root = (pathlib.Path(path).resolve() for path in sys.argv[2:])
shutil.rmtree(root, ignore_errors=True)
(root / "artifacts").mkdir(parents=True)
context = {"github.token": "token", "runner.temp": str(root / "temp")}


def expand(text):
    return re.sub(r"\${{ (\S+) }}", lambda m: context.get(m[1], ""), str(text))


def is_due(item):
    name, _, value = item.get("if", "").partition(" == ")
    return not name or context.get(name) == value.strip("'")


def use(action, options, work):
    if action == "actions/checkout":
        subprocess.run(["git", "clone", "-q", repository, work], check=True)
    elif action == "actions/upload-artifact":
        (root / "artifacts" / options["name"]).mkdir()
        shutil.copy(work / options["path"], root / "artifacts" / options["name"])
    else:
        assert action == "actions/download-artifact"
        shutil.copytree(root / "artifacts" / options["name"], expand(options["path"]))


def run(step, job, work):
    output = root / "output"
    output.write_text("")
    environment = os.environ | {
        "GITHUB_OUTPUT": str(output),
        "GITHUB_REF_NAME": "main",
        "RUNNER_TEMP": context["runner.temp"],
    }
    for scope in workflow, job, step:
        environment |= {k: expand(v) for k, v in scope.get("env", {}).items()}
    shell = ["bash", "-eo", "pipefail", "-c", step["run"]]
    if subprocess.run(shell, cwd=work, env=environment).returncode:
        sys.exit(f"failed: {step['name']}")
    for line in output.read_text().splitlines():
        key, _, value = line.partition("=")
        context[f"steps.{step['id']}.outputs.{key}"] = value


for name, job in workflow["jobs"].items():
    if not is_due(job):
        continue
    for step in filter(is_due, job["steps"]):
        if "uses" in step:
            use(step["uses"].partition("@")[0], step.get("with"), root / name)
        elif not step["name"].startswith("Install"):
            print(f"step: {step['name']}", flush=True)
            run(step, job, root / name)
    for key, value in job.get("outputs", {}).items():
        context[f"needs.{name}.outputs.{key}"] = expand(value)
