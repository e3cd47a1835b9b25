"""The options of `news-sitemap build`, as flags or a YAML file. Both come from the one schema."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import click

from ..errors import NewsSitemapError
from ..filters import RULES, parse_filter
from ..options import Options, parse_options, schema
from ..text import quoted
from ..values import as_boolean

F = TypeVar("F", bound=Callable[..., Any])
MAX_CONFIG_BYTES = 2**16
MAX_CONFIG_DEPTH = 20


def option_flags(command: F) -> F:
    for decorate in reversed(list(_flags())):
        command = decorate(command)
    return command


def flag_of(key: str) -> str:
    return "--" + key.replace("_", "-")


def read_options(config: str | None, flags: Mapping[str, Any]) -> Options:
    given = _read_config(config) if config else {}
    flagged = set()
    for name, value in flags.items():
        if value is None or value == ():
            continue
        key, _, kind = name.partition("__")
        rules = given.get(key)
        given[key] = {**(rules if isinstance(rules, dict) else {}), kind: value} if kind else value
        flagged.add(key)
    options, problems = parse_options(given, "build")
    if problems:
        where = {key: flag_of(key) if key in flagged else f"{config}: {key}" for key, _ in problems}
        raise NewsSitemapError("\n".join(f"{where[key]}: {message}" for key, message in problems))
    return options


def _flags() -> Iterator[Callable[[F], F]]:
    for option in schema("build"):
        flag, about, parse = flag_of(option.name), option.metadata["about"], option.metadata["parse"]
        if parse is parse_filter:
            for kind, one in RULES.items():
                text = f"{about} with this {one}. May be repeated."
                yield click.option(f"{flag}-{one}", f"{option.name}__{kind}", multiple=True, help=text)
            continue
        if option.default not in (None, False):
            about += f"  [default: {'on' if option.default is True else option.default}]"
        if parse is as_boolean:
            flag = f"{flag}/--no-{flag[2:]}"
        yield click.option(flag, option.name, default=None, help=about)


def _read_config(file: str) -> dict[Any, Any]:
    import yaml

    try:
        with open(file, "rb") as stream:
            data = stream.read(MAX_CONFIG_BYTES + 1)
        if len(data) > MAX_CONFIG_BYTES:
            raise NewsSitemapError(
                f"{file} is over {MAX_CONFIG_BYTES // 1024} KiB; is it the file of options?"
            )
        depth = 0
        for event in yaml.parse(data):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_CONFIG_DEPTH:
                raise NewsSitemapError(f"{file} is nested over {MAX_CONFIG_DEPTH} deep; no option is")
        given = yaml.safe_load(data)
    except OSError as error:
        raise NewsSitemapError(f"--config {file}: {error.strerror}") from None
    except yaml.reader.ReaderError as error:
        raise NewsSitemapError(f"{file} is not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except (yaml.YAMLError, ValueError) as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        cure = "indent with spaces, and put values that hold ': ' or start with a sign in quotes"
        raise NewsSitemapError(f"{file} is not YAML ({cause[:300]}); {cure}") from None
    if not isinstance(given, dict | None):
        raise NewsSitemapError(f"{file} must be a mapping of options, not {quoted(given)}")
    return given or {}
