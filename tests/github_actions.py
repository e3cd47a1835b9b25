"""Runs a workflow's shell steps in order, with stand-ins for GitHub's actions and for Pages.

Each job gets an empty folder, as on GitHub. Pages is a server on loopback, with the site under /gazette/.
"""

import itertools
import os
import re
import shlex
import shutil
import subprocess
import tarfile
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import PurePath

import pytest
from engines import TOKEN, standing_in
from github_api import GH_TOKEN, Commit, Run, serving_api
from helpers import BIN, NOW, put
from repositories import git, workflow
from servers import serving

# The permissions that each action needs, from its own README.
NEEDS = {
    "checkout": {"contents": "read"},
    "configure-pages": {"pages": "read"},
    "deploy-pages": {"pages": "write", "id-token": "write"},
    "auth": {"id-token": "write"},
}
OPERATORS = {"&&": " and ", "||": " or ", "!": " not ", "cancelled()": "False"}
EXPRESSION = re.compile(r"\$\{\{ (.*?) }}")


class GitHub:
    def __init__(self, folder, repository, pages, engines, api):
        self.folder, self.repository, self.engines, self.api = folder, repository, engines, api
        self.url, self.live = pages.url + "gazette", folder / "www/gazette"
        self.variables, self.secrets = {}, {}
        self.deploys = self.goes_live = self.signs_in = True
        self.runs = api.runs
        self.is_private, self.state_of_refresh = False, "active"
        self.before_job = {}  # A function to call before the job of this name.
        real = shlex.quote(str(BIN / "news-sitemap"))
        programs = {
            "pip": 'echo "pip $*"',
            "gh": self._in_this_process(pages, "gh", self._gh),
            "date": 'if [ "$2 $3" = "-d 1 day ago" ]; then echo "$YESTERDAY"; else echo "$CLOCK"; fi',
            # `submit` always gets the stand-in's addresses, and `check` does not wait.
            # `check` would also call each URL bad for being on loopback, so the tests compare the URLs.
            "news-sitemap": f'case "$1" in submit) set -- "$@" {shlex.join(engines.flags)};; '
            'refresh | up-to-date) export NEWS_SITEMAP_NOW="$CLOCK";; '
            f'check) set -- "$@" --wait 0 --ignore bad-url;; esac; exec {real} "$@"',
        }
        for name, script in programs.items():
            self.install(name, script)

    def install(self, name, script):
        put(self.folder / "bin" / name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def _in_this_process(self, server, name, function):
        """A script that hands its arguments to a function, so that it can see and change this object."""

        def answer(handler):
            status, output = function(handler.body.decode().splitlines())
            handler.start(200)
            handler.wfile.write(f"{status}{output}".encode())

        server.answers[f"/{name}"] = answer
        ask = f"""answer=$(printf '%s\\n' "$@" | curl -sS --data-binary @- {server.url}{name})"""
        return f"""{ask}; echo "${{answer#?}}"; case "$answer" in 0*) exit 0;; esac; exit 1"""

    def _gh(self, words):
        """The few uses of GitHub's own command that our workflows make, those of earlier releases too."""
        flags = dict(itertools.pairwise(words))
        match words:
            case ["workflow", "run", name, "--ref", "main"] if self.api.permissions.get("actions") == "write":
                self.api.started.append((name, "main"))
                return 0, ""
            case ["api", "--method", "PUT", "repos/team/gazette/actions/workflows/refresh.yml/enable"]:
                self.state_of_refresh = "active"
                return int(self.api.permissions.get("actions") != "write"), ""
            case ["api", "repos/team/gazette/actions/workflows/refresh.yml", "--jq", ".state"]:
                return 0, self.state_of_refresh
            case ["api", "repos/team/gazette/pages", "--jq", ".html_url"] if "pages" in self.api.permissions:
                return 0, self.url + "/"
            case ["run", "list", *_] if "actions" in self.api.permissions:
                runs = [
                    run
                    for run in reversed(self.runs)
                    if run.workflow == flags.get("--workflow", flags.get("-w"))
                    and run.commit == flags.get("--commit", run.commit)
                    and flags.get("--status") in (None, run.conclusion, run.conclusion and "completed")
                    and run.began > flags.get("--created", ">").removeprefix(">")
                ][: int(flags.get("--limit", 20))]
                return 0, {
                    "length": len(runs),
                    ".[0].number": sum(run.workflow == "deploy.yml" for run in self.runs),
                    'map(.conclusion) | join(",")': ",".join(run.conclusion for run in runs),
                    'map(.conclusion) | join(" ")': " ".join(run.conclusion for run in runs),
                }[flags["--jq"]]
        return 1, ""

    def run(self, name="deploy.yml", event="push", now=NOW):
        """Returns the result of each job. `log` then holds what the steps printed."""
        history = git(self.repository, "log", "--reverse", "--format=%H %s").splitlines()
        self.api.commits, self.api.pages_url = [Commit(*line.split(" ", 1)) for line in history], self.url
        self.this_run = Run(name, self.api.commits[-1].sha, now, event=event)
        self.runs.append(self.this_run)
        self.number = sum(run.workflow == name for run in self.runs)
        self.log, self.now, self.artifacts, results = "", now, {}, {}
        self.values = {f"vars.{key}": value for key, value in self.variables.items()}
        self.values |= {f"secrets.{key}": value for key, value in self.secrets.items()}
        self.values |= {"github.event_name": event, "github.run_attempt": "1", "github.token": GH_TOKEN}
        self.values["github.event.repository.private"] = self.is_private
        self.values |= {"github.repository": "team/gazette", "github.ref": "refs/heads/main"}
        for key, job in workflow(self.repository, name)["jobs"].items():
            needs = job.get("needs", [])
            ready = all(results[each] == "success" for each in ([needs] if isinstance(needs, str) else needs))
            self.before_job.get(key, str)()
            results[key] = self._job(key, job) if ready and self._value(job.get("if", "'yes'")) else "skipped"
        self.this_run.conclusion = "failure" if "failure" in results.values() else "success"
        assert "Traceback" not in self.log, self.log
        return results

    def _value(self, expression):
        """Works out one of GitHub's expressions, by turning it into Python's."""

        def translated(match):
            word = match[0]
            if word.startswith("'"):
                return word
            if word in OPERATORS:
                return OPERATORS[word]
            may_be_unset = word.startswith(("vars.", "secrets.", "steps.google.", "steps.site."))
            return repr(self.values.get(word, "") if may_be_unset else self.values[word])

        bare = expression.removeprefix("${{ ").removesuffix(" }}")
        return eval(re.sub(r"'[^']*'|&&|\|\||!(?!=)|cancelled\(\)|[a-z][\w.-]+", translated, bare))

    def _expanded(self, mapping):
        return {
            key: EXPRESSION.sub(lambda match: self._value(match[1]), str(text))
            for key, text in mapping.items()
        }

    def _job(self, key, job):
        self.work = self.folder / f"run-{len(self.runs)}" / key / "work"
        self.values["runner.temp"] = str(self.work.with_name("temp"))
        self.work.mkdir(parents=True)
        self.work.with_name("temp").mkdir()
        self.api.permissions = job.get("permissions", {})
        self.values |= {f"env.{name}": each for name, each in self._expanded(job.get("env", {})).items()}
        failed = False
        for step in job["steps"]:
            condition = step.get("if", "'yes'")
            if (failed and "!cancelled()" not in condition) or not self._value(condition):
                continue
            outputs = self._action(step, job) if "uses" in step else self._shell(step, job)
            failed |= outputs is None and not step.get("continue-on-error")
            self.values[f"steps.{step.get('id')}.outcome"] = "failure" if outputs is None else "success"
            self.values |= {
                f"steps.{step.get('id')}.outputs.{name}": each for name, each in (outputs or {}).items()
            }
        if failed:
            return "failure"
        outputs = self._expanded(job.get("outputs", {}))
        self.values |= {f"needs.{key}.outputs.{name}": each for name, each in outputs.items()}
        return "success"

    def _shell(self, step, job):
        """Like `_action`, it returns the step's outputs, or None if the step failed."""
        output = put(self.work.with_name("output.txt"), "")
        env = {
            "PATH": os.pathsep.join([str(self.folder / "bin"), str(BIN), os.environ["PATH"]]),
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary.md"),
            **self.api.environment,
            "RUNNER_TEMP": self.values["runner.temp"],
            "CLOCK": self.now,
            "YESTERDAY": f"{datetime.fromisoformat(self.now) - timedelta(days=1):%Y-%m-%dT%H:%M:%SZ}",
            "GITHUB_SHA": self.this_run.commit,
            "GITHUB_RUN_NUMBER": str(self.number),
        }
        given = self._expanded({"run": step["run"], "folder": step.get("working-directory", ".")})
        done = subprocess.run(
            ["bash", "-e", "-c", given["run"]],
            cwd=self.work / given["folder"],
            env=env | self._expanded(job.get("env", {}) | step.get("env", {})),
            capture_output=True,
            text=True,
            timeout=300,
        )
        self.log += done.stdout + done.stderr
        return (
            None if done.returncode else dict(line.split("=", 1) for line in output.read_text().splitlines())
        )

    def _action(self, step, job):
        action, inputs = step["uses"].split("@")[0].split("/")[1], self._expanded(step.get("with", {}))
        assert NEEDS.get(action, {}).items() <= job.get("permissions", {}).items(), (
            f"{action} lacks a permission"
        )
        path = self.work / inputs.get("path", ".")
        match action:
            case "checkout":
                git(self.work, "clone", "--quiet", self.repository, ".")
            case "configure-pages":
                return {"base_url": self.url}
            case "upload-artifact" if not path.exists():
                assert inputs["if-no-files-found"] == "ignore"
            case "upload-artifact":
                self.artifacts[inputs["name"]] = path
            case "upload-pages-artifact":
                self.artifacts[inputs["name"]] = packed = self.work.with_name("packed")
                packed.mkdir()
                with tarfile.open(packed / "artifact.tar", "w") as archive:
                    for each in path.glob("*" if inputs.get("include-hidden-files") else "[!.]*"):
                        archive.add(each, each.name)
            case "download-artifact":
                for name, artifact in self.artifacts.items():
                    if PurePath(name).match(inputs.get("name") or inputs["pattern"]):
                        shutil.copytree(artifact, path, dirs_exist_ok=True)
            case "deploy-pages" if not self.deploys:
                return None
            case "deploy-pages":
                archive = self.artifacts[inputs["artifact_name"]] / "artifact.tar"
                if self.goes_live:
                    shutil.rmtree(self.live, ignore_errors=True)
                    self.live.mkdir(parents=True)
                    subprocess.run(["tar", "-xf", archive], cwd=self.live, check=True)
            case "auth":
                return {"access_token": TOKEN} if self.signs_in else None
            case _:
                assert action == "setup-python"
        return {}


@contextmanager
def hosted(folder, repository):
    if not shutil.which("curl"):
        pytest.skip("the workflows and the stand-in for gh need curl")
    with serving(folder / "www") as pages, standing_in(folder) as engines, serving_api(folder) as api:
        yield GitHub(folder, repository, pages, engines, api)
