"""The name of a built site, and each page's headline, which must be told from that name."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

from ..pages.headings import choose_headline, without_labels
from ..pages.metadata import Metadata, Stated
from ..pages.site import FeedEntry, Feeds, Home
from ..values.headlines import cuts, publication_name, without_name
from ..values.html import without_entities
from ..values.text import letters

# What generators add to a site's name to make the title of its feed.
_ABOUT_THE_FEED = (
    r"(?i)^(?:rss|atom)(?: feed)?(?: (?:of|for)|:| -)? |[\s:|–—-]{1,4}\(?(?:rss|atom)(?: feed)?\)?$"
)


class Names:
    def __init__(
        self, home: Home, feeds: Feeds, some_titles: Iterator[str], given: str | Mapping[str, str] | None
    ) -> None:
        """`some_titles` are those of a few pages. `given` is the option `publication_name`."""
        self._home, self._feeds, self._some_titles, self._given = home, feeds, some_titles, given

    def of_page(self, own: Stated) -> Stated:
        """The site's name, for a page that itself states `own`. An author's name is the last resort."""
        if own.text and (not own.is_author or self._name.is_author or not self._name.text):
            return own
        return self._name

    @cached_property
    def _name(self) -> Stated:
        """The name that the site states outside its articles."""
        if self._home.name.text and not self._home.name.is_author:
            return self._home.name
        feed = next(iter(self._feeds.all), None)
        written, label = feed.feed.title if feed else "", self._label
        title = re.sub(_ABOUT_THE_FEED, "", written)
        # Hugo writes "Posts on Gazette", and Docusaurus writes "Gazette Blog".
        adds_to_label = title.endswith(f" on {label}") or title == f"{label} Blog"
        adds_to_label = adds_to_label or without_name(title, label, colon=True) != title
        if label and label != title and (not title or title != written or adds_to_label):
            return Stated(label, "the titles of the pages")
        if feed and feed.feed.description == f"Recent content in {title}":
            # Only this default of Hugo's tells "Home on Gazette" from a name like "Eye on Africa".
            title = title.partition(" on ")[2] or title
        return Stated(title, f"the title of {feed.path}") if feed and title else self._home.name

    @cached_property
    def _label(self) -> str:
        """The start or end that most of the pages' titles share, as "Gazette" in "Ferry runs | Gazette"."""
        titles = {self._home.title, *self._some_titles} - {""}
        counts: Counter[str] = Counter()
        for title in sorted(titles):
            # A name may hold a colon, and so may many headlines that start with the same word.
            found = [cut for cut in cuts(title) if cut.separator not in (": ", "：")]
            counts.update(dict.fromkeys([found[-1].after, found[0].before] if found else [title], 1))
        for label, count in counts.most_common(1):
            # A label that the home page lacks is more likely the name of a series of stories.
            if count >= 2 and count * 2 > len(titles) and label in (self._home.title or label):
                return without_entities(label)
        return ""

    def headline(self, metadata: Metadata, entries: list[FeedEntry]) -> str:
        """The one that the reader sees, or else the one that most of the page's titles agree on."""
        if metadata.post and metadata.post.headline:
            return metadata.post.headline
        given = self._given or {}
        names = [self._name.text, self._label]
        # A theme may give the headline as the site's name. The feed's title for the page shows that.
        if all(letters(entry.item.title) != letters(metadata.name.text) for entry in entries):
            names.insert(0, self.of_page(metadata.name).text)
        names += given.values() if isinstance(given, Mapping) else [given]
        labels = dict.fromkeys(each for name in names for each in (name, publication_name(name)) if each)
        site_names = set(map(letters, labels)) - {""}

        def bare(title: str, *, colon: bool = False) -> str:
            for label in labels:
                title = without_name(title, label, colon=colon)
            return title

        # Where they disagree, the earlier one wins.
        stated = [
            *(bare(entry.item.title) for entry in entries),
            *(bare(title, colon=True) for title in metadata.titles[:-1]),
            bare(re.sub(r'^"([^"]*)"$', r"\1", metadata.headline)),
            *(bare(title, colon=True) for title in metadata.titles[-1:]),
        ]
        titles = [title for title in stated if title and letters(title) not in site_names]
        if shown := choose_headline(metadata.document, titles, site_names, self._home.headings):
            return shown if shown in titles else bare(shown)
        # A theme may give the home page's title to any page. It counts only if a feed or JSON-LD has it too.
        home = self._home.title
        own = [title for title in titles if title != home or titles.count(home) > metadata.titles.count(home)]
        versions = list(map(without_labels, titles))
        return max(own, key=lambda title: sum(letters(title) in each for each in versions), default="")
