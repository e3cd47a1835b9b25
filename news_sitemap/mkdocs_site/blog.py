"""Material's blog, which Zensical has too: which sources are its posts, and which of those are drafts."""

import posixpath
import time
from collections.abc import Mapping
from datetime import UTC, date
from typing import Any

from ..model.article import LeftOut, Verdict
from ..values.dates import published

SCHEDULED = LeftOut(Verdict.DRAFT, "scheduled: draft_if_future_date holds it until its date")
_DEFAULTS: dict[str, Any] = {
    "blog_dir": "blog",
    "post_dir": "{blog}/posts",
    "draft_if_future_date": False,
}


class Blog:
    def __init__(self, options: Mapping[str, Any]) -> None:
        self._options = _DEFAULTS | {key: value for key, value in options.items() if value is not None}
        self._post_folder = posixpath.normpath(
            self._options["post_dir"].format(blog=self._options["blog_dir"])
        )

    def holds(self, source: str) -> bool:
        return self._post_folder == "." or source.startswith(self._post_folder + "/")

    def why_draft(self, draft: object, created: object) -> LeftOut | None:
        """The arguments are a post's `draft` and `date`. The blog takes a time with no offset as UTC."""
        if draft is True:
            return LeftOut(Verdict.DRAFT, "draft: true")
        may_wait = draft is None and self._options["draft_if_future_date"]
        is_early = may_wait and isinstance(created, date) and published(created, UTC).instant > time.time()
        return SCHEDULED if is_early else None
