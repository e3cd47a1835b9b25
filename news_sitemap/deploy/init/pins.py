"""Finds this package in a list of requirements or in a workflow, and the release that it is pinned to."""

import re
from contextlib import suppress
from importlib.metadata import version

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from .repository import without_comments

# The name, or an address or a file that holds it, and then any address, TOML value or versions that follow.
_MENTION = (
    r"""(?i)(?<!\S)\S*?(?<![\w-])news[-_.]sitemap(?!\w|-\D)(?: *\[[\w, ]*\])?"""
    r"""(?: *@ *\S+|["']? *= *[{"'].*|(?:[ ,(]*[=~<>!]=* *\d[\w.*]*)+|\S*)"""
)
_VERSION = r"\d+(?:\.\d+)+"
# A commit or a version: in a git address, in that of an archive, in a wheel's name, or in a TOML table.
_BEFORE_A_REVISION = r"""@|/archive/(?:refs/tags/)?|sitemap-|\b(?:rev|ref|tag) *= *["']"""
_REVISION = rf"(?:{_BEFORE_A_REVISION})v?([0-9a-f]{{7,40}}\b|{_VERSION})"


def has_package(text: str, requirement: str) -> bool:
    """Whether the text asks for this package: by its name, or by the very path that `requirement` is."""
    text, path = without_comments(text), re.escape(requirement.removeprefix("./").rstrip("/"))
    return bool(re.search(_MENTION, text) or re.search(rf"(?<![\w/.-])(?:\./)?{path}/?(?![\w/.-])", text))


def pins_another_release(text: str, requirement: str) -> bool:
    own = re.findall(_REVISION, requirement) or re.findall(f"== *({_VERSION})", requirement)
    release = own[0] if own and "." in own[0] else version("news-sitemap")
    for mention in re.findall(_MENTION, without_comments(text)):
        if revision := re.search(_REVISION, mention):
            # A commit may be named by its first seven characters.
            if revision[1][:7] not in (each[:7] for each in [*own, release]):
                return True
        elif not _allows(mention, release):
            return True
    return False


def _allows(mention: str, release: str) -> bool:
    # Poetry writes "^0.4.1" or "~0.4" for the releases of 0.4, and a bare version for just that one.
    mention = re.sub(r"""["'][\^~](\d+\.\d+)[\d.]*""", r"==\1.*", mention)
    mention = re.sub(r"""["'](?=\d)""", "==", mention)
    with suppress(InvalidSpecifier):
        return release in SpecifierSet(",".join(re.findall(r"(?:[=~!]=|[<>]=?) *\d[\w.*]*", mention)))
    return True
