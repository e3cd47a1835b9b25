"""All that the adapter of a generator needs, beyond the names in `news_sitemap`. See docs/python.md."""

from ..model.article import Author, LeftOut, Verdict
from ..model.candidate import Candidate
from ..model.options import parse_options, require_options, schema
from ..output.report import Report
from ..pages.files import read_bytes
from ..values.dates import is_stamped_utc, read_date, written_day
from ..values.errors import BadValue
from ..values.headlines import title_text
from ..values.html import first_heading
from ..values.text import decode_source, printable
from ..values.urls import absolute_url, file_url, page_address, site_root
from .front_matter import FrontMatter, FrontMatterCandidate, as_date, lead_image
from .headers import Recovered, recover_front_matter
from .running import read_clock, run

__all__ = [
    "Author",
    "BadValue",
    "Candidate",
    "FrontMatter",
    "FrontMatterCandidate",
    "LeftOut",
    "Recovered",
    "Report",
    "Verdict",
    "absolute_url",
    "as_date",
    "decode_source",
    "file_url",
    "first_heading",
    "is_stamped_utc",
    "lead_image",
    "page_address",
    "parse_options",
    "printable",
    "read_bytes",
    "read_clock",
    "read_date",
    "recover_front_matter",
    "require_options",
    "run",
    "schema",
    "site_root",
    "title_text",
    "written_day",
]
