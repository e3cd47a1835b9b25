"""The one reader of files of settings, in YAML or TOML. Nothing that a file names is imported or run."""

import os
import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar

import yaml

from .errors import BadValue, NewsSitemapError
from .text import quoted

MAX_BYTES = 2**21
MAX_DEPTH = 100
MAX_VALUES = 500_000
# PyYAML has the first, which is ten times as fast, wherever it was built with libyaml.
SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class ZensicalLoader(SafeLoader):  # type: ignore[misc]
    """Reads front matter as Zensical does. A date is text, and so are `no`, `Off` and `10:30`."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}


for _tag, _pattern, _first_characters in (
    ("tag:yaml.org,2002:null", "~|null|", ["~", "n", ""]),
    ("tag:yaml.org,2002:bool", "true|false", "tf"),
    ("tag:yaml.org,2002:merge", "<<", "<"),
    ("number", r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?", "+-.0123456789"),
):
    ZensicalLoader.add_implicit_resolver(_tag, re.compile(rf"(?:{_pattern})\Z"), _first_characters)
# Zensical shows a number in its shortest form, so a post with `title: 1.50` is at `15/`.
ZensicalLoader.add_constructor("number", lambda _, node: f"{Decimal(node.value).normalize():f}")


def read_settings(
    file: Path,
    environ: Mapping[str, str] = os.environ,
    *,
    unique_keys: bool = False,
    loader: Any = SafeLoader,
) -> dict[Any, Any]:
    """`environ` gives `!ENV` its values. Raises `NewsSitemapError`, with the file's name and the fix."""
    data = settings_bytes(file)
    try:
        settings = (
            _read_toml(data) if is_toml(file) else _read_yaml(data, _loader(loader, environ), unique_keys)
        )
    except BadValue as error:
        raise NewsSitemapError(f"{file} {error}") from None
    if not isinstance(settings, dict | None):
        raise NewsSitemapError(f"{file} must be a mapping of settings, not {quoted(settings)}")
    return settings or {}


def is_toml(file: Path) -> bool:
    return file.suffix.lower() == ".toml"


def settings_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        problem = f"cannot read {file} ({error.strerror})"
        raise NewsSitemapError(f"{problem}; check its name and its permissions") from None
    if len(data) > MAX_BYTES:
        raise NewsSitemapError(f"{file} is over {MAX_BYTES // 2**20} MiB; is it the right file?")
    return data


def as_mapping(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def refuse_large_yaml(data: bytes | str) -> None:
    """The parser slows down sharply with depth, and a few aliases can stand for gigabytes."""
    count = 0
    anchors: dict[str | None, int] = {}  # The number of values that each anchor stands for.
    still_open: list[tuple[str | None, int]] = []
    for event in yaml.parse(data, SafeLoader):
        count += anchors.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if isinstance(event, yaml.CollectionStartEvent):
            still_open.append((event.anchor, count))
            anchors[event.anchor] = MAX_VALUES  # An alias inside its own anchor has no end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = still_open.pop()
            anchors[anchor] = count - start
        if len(still_open) > MAX_DEPTH:
            raise BadValue(f"is nested over {MAX_DEPTH} deep; simplify it")
        if count > MAX_VALUES:
            raise BadValue(f"holds over {MAX_VALUES:,} values, counting its aliases; simplify it")


def _read_toml(data: bytes) -> object:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeError:
        raise BadValue("is not UTF-8 text; save it as UTF-8") from None
    except ValueError as error:
        raise BadValue(f"is not TOML ({str(error)[:300]}); correct it there") from None
    except RecursionError:
        raise BadValue("is nested too deeply; simplify it") from None


def _read_yaml(data: bytes, loader: Any, unique_keys: bool) -> object:
    try:
        refuse_large_yaml(data)
        if unique_keys:
            _refuse_repeated_keys(yaml.compose(data, SafeLoader))
        return yaml.load(data, loader)
    except BadValue:
        raise
    except yaml.reader.ReaderError as error:
        raise BadValue(f"is not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError) as error:
        cause = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        fix = "indent with spaces, and put values that hold ': ' or start with a sign in quotes"
        raise BadValue(f"is not YAML ({cause[:300]}); {fix}") from None


def _loader(base: Any, environ: Mapping[str, str]) -> Any:
    """A safe loader that knows the tags of MkDocs. Those that would run Python give None."""

    def from_environment(loader: Any, node: yaml.Node) -> object:
        """Reads `!ENV NAME` and `!ENV [NAME, OTHER_NAME, default]`."""
        names = list(node.value) if isinstance(node, yaml.SequenceNode) else [node]
        default = loader.construct_object(names.pop(), deep=True) if len(names) > 1 else None
        for name in map(loader.construct_scalar, names):
            if name in environ:
                # The text is read as if it stood in the file, so `false` is a boolean.
                tag = loader.resolve(yaml.ScalarNode, environ[name], (True, False))
                return loader.construct_object(yaml.ScalarNode(tag, environ[name]))
        return default

    class Loader(base):  # type: ignore[misc]
        pass

    Loader.add_constructor("!ENV", from_environment)
    for prefix in ("tag:yaml.org,2002:python/", "!relative"):
        Loader.add_multi_constructor(prefix, lambda *_: None)
    return Loader


def _refuse_repeated_keys(node: yaml.Node | None) -> None:
    """YAML would keep only the last one, and a lost `exclude` would list stories that must stay out."""
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                line = key.start_mark.line + 1
                raise BadValue(f"gives {quoted(key.value)} a second time on line {line}; join the two")
            seen.add(key.value)
        _refuse_repeated_keys(value)
