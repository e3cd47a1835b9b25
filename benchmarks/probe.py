"""Runs a real build, and records the CPU that each named plugin takes: its import and all its hooks.

    python probe.py pelican|mkdocs RESULT.json MODULE...

A garbage collection is charged to no plugin: it goes through all the generator's objects, and falls on
whichever code happens to be running.

With PROBE_MEMORY=1 it records each plugin's peak of Python allocations instead, which slows it down.
"""

import functools
import gc
import importlib
import json
import os
import sys
import time
import tracemalloc
from pathlib import Path

generator, result, *modules = sys.argv[1:]
cost = dict.fromkeys(modules, 0.0)
# The module that holds each plugin's hooks, where it is not the one that the generator imports.
HOMES = {"pelican_news_sitemap": "pelican.plugins.news_sitemap"}


class Clock:
    """CPU seconds that stand still during a garbage collection."""

    def __init__(self):
        self.collecting = self.began = 0.0
        gc.callbacks.append(self.on_collection)

    def on_collection(self, phase, _):
        if phase == "start":
            self.began = time.process_time()
        else:
            self.collecting += time.process_time() - self.began

    def __call__(self):
        return time.process_time() - self.collecting


clock = Clock()


def measured(module, function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        if os.environ.get("PROBE_MEMORY"):
            tracemalloc.start()
        start = clock()
        try:
            return function(*args, **kwargs)
        finally:
            if tracemalloc.is_tracing():
                cost[module] = max(cost[module], tracemalloc.get_traced_memory()[1])
                tracemalloc.stop()
            else:
                cost[module] += clock() - start

    return wrapper


def hook(function):
    home = getattr(function, "__module__", None) or ""
    package = HOMES.get(home.partition(".")[0], home)
    module = next((name for name in modules if package.startswith(name.removesuffix(".plugin"))), None)
    return measured(module, function) if module else function


def run_pelican():
    import pelican
    from blinker import Signal

    receivers_for = Signal.receivers_for
    Signal.receivers_for = lambda signal, sender: map(hook, receivers_for(signal, sender))
    for name in modules:
        plugin = measured(name, importlib.import_module)(name)
        plugin.register = measured(name, plugin.register)
    pelican.main([])


def run_mkdocs():
    import mkdocs.commands.build
    import mkdocs.config.defaults  # noqa: F401  The generator imports these anyway.
    from mkdocs.__main__ import cli
    from mkdocs.plugins import BasePlugin, PluginCollection

    register = PluginCollection._register_event
    PluginCollection._register_event = lambda self, event, method, **rest: register(
        self, event, hook(method), **rest
    )
    for name in modules:
        for plugin in vars(measured(name, importlib.import_module)(name)).values():
            if isinstance(plugin, type) and issubclass(plugin, BasePlugin) and plugin.__module__ == name:
                plugin.__init__ = measured(name, plugin.__init__)
                plugin.load_config = measured(name, plugin.load_config)
    cli(["build"], standalone_mode=False)


{"pelican": run_pelican, "mkdocs": run_mkdocs}[generator]()
Path(result).write_text(json.dumps(cost))
