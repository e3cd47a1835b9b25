"""What an article's front matter says, under keys in any letter case."""

import re
from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import Any

from .errors import BadValue
from .values import as_boolean, as_list, is_scalar, unquoted


class FrontMatter:
    def __init__(self, values: Mapping[Any, object], problem: str = "") -> None:
        """`problem` says why the host could not read it. The values are then what could be saved."""
        self.problem = problem
        self._values: dict[str, object] = {}
        for key, value in values.items():
            # A page's own keys follow those that it inherits: they add to lists, and replace the rest.
            if (key := _fold(key)) in self._values and isinstance(value, list):
                value = as_list(self._values[key]) + value
            self._values[key] = value

    def get(self, *keys: str) -> object:
        """The first value that is not blank."""
        for key in keys:
            value = self._values.get(key)
            if value is not None and not (isinstance(value, str) and not value.strip()):
                return value
        return None

    def date(self, dotted_key: str) -> object:
        """The value under a dotted key and, of a mapping, its `created`."""
        first, *rest = map(_fold, dotted_key.split("."))
        value = self.get(first)
        for key in [*rest, "created"]:
            if isinstance(value, Mapping):
                value = FrontMatter(value).get(key)
            elif key != "created":
                return None
        return value

    def flag(self, key: str) -> bool | None:
        """None where the key is absent or is no boolean. `flag_problem` reports the latter."""
        value = self.get(key)
        try:
            return None if value is None else as_boolean(value)
        except BadValue:
            return None

    def flag_problem(self) -> str:
        for key in ("news_sitemap", "draft", "noindex"):
            try:
                if (value := self.get(key)) is not None:
                    as_boolean(value)
            except BadValue as error:
                return f"{key}: {error}"
        return ""

    def texts(self, *keys: str) -> list[str]:
        """Every value under the keys, whether written alone or in a list."""
        values = (value for key in keys for value in as_list(self.get(key)))
        return [text for value in values if is_scalar(value) and (text := unquoted(value))]

    def terms(self, *keys: str) -> list[str]:
        """Tags or categories. `Arts, Culture` could be one or two, so it counts as both."""
        whole = self.texts(*keys)
        return whole + [unquoted(part) for text in whole for part in re.split(r"[,;，、\[\]]", text)]


@lru_cache(maxsize=512)
def _fold(key: Hashable) -> str:
    return str(key).strip().lower().replace("-", "_")
