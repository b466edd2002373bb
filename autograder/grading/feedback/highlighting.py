"""Colour Python for a feedback page. Pygments would take as long as all the rest of the page."""

import keyword
import re
from html import escape

from markupsafe import Markup

# Each group's name is a class in the page's style. A string that is never closed still matches.
_TOKEN = re.compile(
    r"(?P<comment>#.*)"
    r"""|(?P<literal>(?P<long>\"{3}|'{3})(?s:\\.|.)*?(?:(?P=long)|\Z)"""
    r"""|(?P<short>["'])(?:\\.|.)*?(?:(?P=short)|$)|\b\d[\w.]*)"""
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b"
    r"|\b(?P<function>\w+)(?=\()",
    re.MULTILINE,
)


def highlighted(source: str) -> Markup:
    escaped = escape(source.strip("\n"), quote=False)
    return Markup(_TOKEN.sub(lambda t: f'<span class="{t.lastgroup}">{t[0]}</span>', escaped))
