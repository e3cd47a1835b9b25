"""Runs a program in a child of a server that has already imported it, which saves most of a small build.

Each child has its own folder, environment and output, and leaves nothing behind in the server. Each program
has its own server, because importing one changes the others: Pelican replaces the class of every logger, and
ProperDocs takes over the name `mkdocs`. That rules out multiprocessing's forkserver, of which there is one.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

TIMEOUT = 300
_MKDOCS = "mkdocs_news_sitemap.plugin material.plugins.blog.plugin material.plugins.meta.plugin babel.support"
# What each program's server imports, if it is installed. This only saves time: a child imports the rest.
_PRELOADED = {
    "pelican": "pelican_news_sitemap.plugin unidecode",
    "mkdocs": f"mkdocs.commands.build {_MKDOCS}",
    "properdocs": f"properdocs.commands.build {_MKDOCS}",
    "news-sitemap": "",
}
_LIBRARIES = "jinja2.ext lxml.etree selectolax.lexbor dateutil.parser pathspec w3lib.encoding yaml zoneinfo"
# Any other variable might be read while Python starts or a library is imported, as LC_ALL and COLUMNS are.
_READ_LATE = ("NEWS_SITEMAP_", "PYTEST_CURRENT_TEST")
_idle = {}


def can_fork(program, added_variables):
    """Windows has no fork, and on macOS the system's libraries may crash after one."""
    return (
        sys.platform == "linux"
        and not os.environ.get("TEST_REAL_PROCESSES")
        and program in _PRELOADED
        and all(name.startswith(_READ_LATE) for name in added_variables)
    )


def run_forked(command, cwd, env):
    """The exit status and the output, as `subprocess.run` would give them with stderr joined to stdout."""
    script = str(command[0])
    at_start = {name: value for name, value in env.items() if not name.startswith(_READ_LATE)}
    server = _idle.pop(script, None)
    if server and server.env != at_start:
        server.stop()
        server = None
    server = server or _Server(script, at_start)
    result = server.run(list(map(str, command)), os.path.abspath(cwd or "."), env)
    _idle[script] = server
    return result


@atexit.register
def _stop_servers():
    while _idle:
        _idle.popitem()[1].stop()


class _Server:
    """The tests' end: it sends a line of JSON for each run, and gets a line with the exit status."""

    def __init__(self, script, env):
        self.env, self.folder = env, tempfile.TemporaryDirectory(prefix="forking-")
        command = [sys.executable, __file__, script, self.folder.name]
        self.process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def run(self, argv, cwd, env):
        self.process.stdin.write(json.dumps({"argv": argv, "cwd": cwd, "env": env}).encode() + b"\n")
        self.process.stdin.flush()
        status = self.process.stdout.readline()
        assert status, f"the server for {argv[0]} has ended; see the captured stderr"
        return int(status), Path(self.folder.name, "output").read_bytes()

    def stop(self):
        self.process.communicate()  # It ends when its input does.
        self.folder.cleanup()


def _serve(script, folder):
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb", buffering=0)  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv, sys.path[0] = [script], os.path.dirname(script)
    _preload(script)
    _share_compiled_templates(folder)
    gc.freeze()  # Otherwise a child's first collection would copy all the server's memory.
    for request in requests:
        if not (child := os.fork()):
            requests.close()
            replies.close()
            os._exit(_be_the_program(os.path.join(folder, "output"), **json.loads(request)))
        replies.write(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _preload(script):
    program = os.path.basename(script)
    runpy.run_path(script)  # Under any name but `__main__`, it only imports.
    for name in f"{_PRELOADED[program]} {_LIBRARIES}".split():
        with suppress(ImportError):
            import_module(name)
    if program == "pelican":
        import_module("pelican.plugins._utils").get_namespace_plugins()  # Every build imports them all.
    if program != "news-sitemap":
        # The first use of Markdown finds its extensions and compiles its patterns.
        import_module("markdown").markdown("# A\n\nB", extensions=["extra", "meta", "toc", "codehilite"])


def _share_compiled_templates(folder):
    """Compiling the theme is a third of a build with Material. Jinja compiles a changed template again."""
    import jinja2

    start, cache = jinja2.Environment.__init__, jinja2.FileSystemBytecodeCache(folder)

    def start_with_cache(self, *arguments, **settings):
        start(self, *arguments, **settings)
        self.bytecode_cache = self.bytecode_cache or cache

    jinja2.Environment.__init__ = start_with_cache
    jinja2.Environment().from_string("{{ a }}")  # This compiles the patterns of its lexer.


def _be_the_program(output, argv, cwd, env):
    """Returns the exit status, having done what Python does when a script ends."""
    try:
        log = os.open(output, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
        os.dup2(log, 1)
        os.dup2(log, 2)
        signal.alarm(TIMEOUT)
        os.chdir(cwd)
        os.environ.update(env)
        sys.argv = argv
        runpy.run_path(argv[0], run_name="__main__")
        status = 0
    except SystemExit as stop:
        status = stop.code or 0
        if not isinstance(status, int):
            print(status, file=sys.stderr)
            status = 1
    except BaseException:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    return status


if __name__ == "__main__":
    _serve(*sys.argv[1:])
