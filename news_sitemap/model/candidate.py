"""The extension point for adapters: a source that is read only as far as the core needs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from .article import Article, LeftOut


class Filing(NamedTuple):
    """What its editors said of a story. Most of it is for `include`, `exclude` and `keep_out`."""

    tags: Sequence[str] = ()
    categories: Sequence[str] = ()
    opts_in: bool = False  # It has `news_sitemap: true`.
    opt_out_words: str = ""  # The words that leave it out of the sitemap, such as "private: true".
    news_rules: str = ""  # Its rules for `googlebot-news`, such as "noindex".
    states_language: bool = False

    @classmethod
    def of(cls, article: Article | LeftOut) -> "Filing":
        if isinstance(article, LeftOut):
            return cls()
        opt_out_words = "news_sitemap: false" if article.news_sitemap is False else ""
        news_rules = ", ".join(rules for crawler, rules in article.robots if crawler == "googlebot-news")
        opts_in, states_language = bool(article.news_sitemap), bool(article.language)
        return cls(article.tags, article.categories, opts_in, opt_out_words, news_rules, states_language)


class Holding(NamedTuple):
    """What the core needs to tell whether a story that is held back can be read, and what to say then."""

    fix: str = ""  # How to hold back its page. It is empty if nobody has asked for that.
    is_leak: bool = False  # The editor cannot mean its page to be public, so that fails a strict build.
    text: str = ""  # What its author wrote, before any plugin could encrypt it.
    listing_files: Sequence[str] = ()  # The other pages that may show that text, such as its blog's index.


class Sample(NamedTuple):
    """A story's own text, to compare with the language that it is listed in."""

    html: str = ""
    fix: str = ""  # How to set that language, if it is not in the site's settings or in front matter.


class Candidate(ABC):
    """A source that may hold an article. A subclass sets `source` and `days`, and defines `load`.

    There is one candidate for every source of a site, so making one must be cheap.

    source: its path below the content folder, with slashes.
    days: each day that it could be dated, or a later day. If these are all past, it is not loaded for the
        sitemap. Leave this empty if the day is not known without loading.
    draft: why the generator does not publish it.
    is_scheduled, held_until: it is a draft only until its date, or until this instant if that is later.
    copy_in: for an untranslated copy, the language of the site that holds the copy.
    translation_of: for a translation, its original.
    keeps_its_markup: its page was not built again, so `load` cannot tell all that the page shows.
    """

    source: str
    days: tuple[date, ...] = ()
    draft: LeftOut | None = None
    is_scheduled: bool = False
    held_until: float = 0
    copy_in: str = ""
    translation_of: "Candidate | None" = None
    keeps_its_markup: bool = False

    @abstractmethod
    def load(self) -> Article | LeftOut:
        """Reads the article. Return a `LeftOut` if there is none to describe, as when it has no date."""

    @cached_property
    def article(self) -> Article | LeftOut:
        """The result of `load`, which is called at most once."""
        return self.load()

    def may_ask_for_a_tag(self) -> bool:
        """Whether it may have a `googlebot-news` rule. Override this, or the whole archive is loaded.

        It may say yes too often. If it wrongly says no, an old retracted story gets no tag.
        """
        return True

    @property
    def page_files(self) -> Sequence[str]:
        """The file of each page that shows it. Override this if a source with no article can have one."""
        return [self.article.file] if isinstance(self.article, Article) and self.article.file else []

    @property
    def paths(self) -> Sequence[str]:
        """The paths that path rules match. A translation may add the path of its original."""
        return (self.source,)

    @property
    def built_path(self) -> str:
        """The path of its page below the built folder, for a command that reads both it and its source."""
        return self.source

    @property
    def filing(self) -> Filing:
        """`keep_out` reads this for the whole archive, so override it if it can be had without loading."""
        return Filing.of(self.article)

    @property
    def holding(self) -> Holding:
        return Holding(text=self.article.text_html if isinstance(self.article, Article) else "")

    @property
    def language_sample(self) -> Sample | None:
        """None if its author has stated its language, which is then not doubted."""
        article = None if self.filing.states_language else self.article
        return Sample(article.text_html) if isinstance(article, Article) else None

    @property
    def unused_dates(self) -> Sequence[tuple[date, str]]:
        """The dates that something gives it but that do not count, each with a clause that says so."""
        return ()
