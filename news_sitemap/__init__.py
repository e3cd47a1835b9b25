"""Writes a Google News sitemap. docs/python.md describes this interface."""

from .model.article import Article, Author, Site, Verdict
from .model.options import Options
from .model.plan import Entry, Plan
from .output.report import Report
from .output.writing import write
from .select.planning import plan
from .values.errors import NewsSitemapError

__all__ = [
    "Article",
    "Author",
    "Entry",
    "NewsSitemapError",
    "Options",
    "Plan",
    "Report",
    "Site",
    "Verdict",
    "plan",
    "write",
]
