import re

import pytest
from helpers import ROOT

from news_sitemap.check.rules.registry import SEVERITIES, in_order
from news_sitemap.cli.check import check

MANUAL = (ROOT / "docs/check.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("severity", SEVERITIES)
def test_the_manuals_table_is_what_the_rules_say(severity):
    section = MANUAL.partition(f"### {severity.title()}s\n")[2].partition("\n#")[0]
    rows = re.findall(r"(?m)^\| `.*", section.replace("\\|", "|").replace("&lt;", "<"))
    rules = [rule for rule in in_order() if rule.severity == severity]
    assert rows == [f"| `{rule.name}` | {rule.when} | {rule.fix} |" for rule in rules]


def test_the_manual_has_every_flag():
    flags = [name for parameter in check.params for name in parameter.opts if name.startswith("--")]
    assert [flag for flag in flags if f"`{flag}" not in MANUAL] == []
