"""Connects to Pelican's signals, and prints the report through Pelican's log."""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pelican import signals
from pelican.generators import ArticlesGenerator, PagesGenerator
from pelican.log import console

from news_sitemap import NewsSitemapError, Options, Site
from news_sitemap.adapter import printable, require_options, run
from news_sitemap.adapter.running import IfNoUrl

from .articles import candidates, misread_schedules
from .edition import Edition

log = logging.getLogger(__name__)

_SETTING_NAMES = {key: f"NEWS_SITEMAP['{key}']" for key in ("publication_name", "language", "date_format")}
_SETTING_NAMES |= {"url": "SITEURL", "site_language": "DEFAULT_LANG or NEWS_SITEMAP['language']"}
# Each nested build runs on a copy of the main site's settings, so it inherits this key.
_MAIN_SITE = "_NEWS_SITEMAP_MAIN_SITE"
_editions: list[Edition] = []  # The main site of the build that is under way, and then its subsites.


def connect() -> None:
    signals.initialized.connect(_check_options)
    signals.all_generators_finalized.connect(_collect)
    logging.getLogger("pelican").addFilter(_without_traceback)


def _check_options(pelican: Any) -> None:
    """A bad option stops the build here, before Pelican empties the output folder."""
    with _showable_errors():
        _options(pelican.settings)


def _collect(generators: list[Any]) -> None:
    generator = next(each for each in generators if isinstance(each, ArticlesGenerator))
    pages_generator = next(each for each in generators if isinstance(each, PagesGenerator))
    settings = generator.settings
    main = _editions[0].settings if _editions else settings
    is_subsite = settings is not main and settings.get(_MAIN_SITE) == id(main)
    if not is_subsite:
        settings[_MAIN_SITE] = id(settings)
        _editions.clear()  # An earlier build may have failed before it wrote.
    _editions.append(edition := Edition(generator, pages_generator, is_main=not is_subsite))
    if edition.old_files:  # If Pelican writes one again, as for a category, it is no story's old page.
        signals.content_written.connect(edition.note_written)
        signals.feed_written.connect(edition.note_written)
    _go_last()


def _go_last() -> None:
    """Receivers run in the order of connection. We must see what the other plugins wrote to the pages.

    Only a plugin that compresses files comes after us, so that it compresses what we write.
    """
    receivers = signals.finalized.receivers_for(None)
    compressors = [each for each in receivers if re.search("gzip|compress", str(each.__module__))]
    for receiver in (_write, *compressors):
        signals.finalized.disconnect(receiver)
        signals.finalized.connect(receiver, weak=False)


def _write(pelican: Any) -> None:
    settings, editions = pelican.settings, list(_editions)
    if not editions or (main := editions[0]).settings is not settings:
        return  # This is a subsite. The main site finishes last, and writes the one sitemap.
    _editions.clear()
    with _showable_errors():
        options = _options(settings)
        site = Site(
            url=settings["SITEURL"],
            name=main.name,
            language=main.language,
            timezone=main.zone,
            folder=pelican.output_path,
            content_folder=Path(pelican.path).name,
            earlier_robots_txt=main.earlier_robots_txt,
            links_robots_txt=main.links_robots_txt(),
            nothing_scheduled=True,
            setting_names=_SETTING_NAMES,
        )
        articles, pages = candidates(editions, options)
        notes, warnings = run(articles, site, options, other_pages=pages, if_no_url=_if_no_url(site))
    if not settings["WITH_FUTURE_DATES"] and options.enabled and site.url:
        warnings += misread_schedules(articles, options)
    if any(each.settings.get("NEWS_SITEMAP") != settings.get("NEWS_SITEMAP") for each in editions):
        fix = "move its options to the main NEWS_SITEMAP, where publication_name can map languages to names"
        warnings.append(f"NEWS_SITEMAP has no effect inside I18N_SUBSITES; {fix}")
    _say(notes, warnings)


def _if_no_url(site: Site) -> IfNoUrl:
    """An empty SITEURL is usual in development, where `pelican-quickstart` leaves it to publishconf.py."""
    if site.url:
        return IfNoUrl("warning")
    # Pelican imports its settings by their name.
    folder = Path(getattr(sys.modules.get("pelicanconf"), "__file__", "pelicanconf.py")).parent
    if (folder / "publishconf.py").is_file() and "publishconf" not in sys.modules:
        path = folder.resolve() / "publishconf.py"
        shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        return IfNoUrl("note", f"to get one, build with -s {shown.as_posix()}")
    return IfNoUrl("note")


def _options(settings: dict[str, Any]) -> Options:
    given = settings.get("NEWS_SITEMAP")
    return require_options({} if given is None else given, "pelican", "NEWS_SITEMAP")


def _say(notes: list[str], warnings: list[str]) -> None:
    # INFO is hidden by default, so notes go where Pelican's own "Done" does.
    if notes and log.isEnabledFor(logging.WARNING):
        console.out("\n".join(map(_line, notes)), highlight=False)
    fatal = False
    for warning in warnings:
        try:
            log.warning("%s", _line(warning))
        except RuntimeError:  # `--fatal` raises inside the call, and would hide the other warnings.
            fatal = True
    if fatal:
        raise NewsSitemapError("stopped by --fatal, for the warnings above")


def _line(text: str) -> str:
    return printable(f"news-sitemap: {text}", console.encoding)


@contextmanager
def _showable_errors() -> Iterator[None]:
    """Makes an error's message safe to print, because Pelican prints it as it is."""
    try:
        yield
    except NewsSitemapError as error:
        lines = (printable(line, console.encoding) for line in str(error).split("\n"))
        raise NewsSitemapError("\n".join(lines)) from None


def _without_traceback(record: logging.LogRecord) -> bool:
    """Hides the traceback that Pelican logs with our errors. Exiting instead would end `--autoreload`."""
    if record.exc_info and isinstance(record.exc_info[1], NewsSitemapError):
        record.exc_info = None
    return True
