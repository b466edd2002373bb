"""Markdown or HTML, as HTML that can't run script or load anything. Only markers may link."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from markdown_it.common.normalize_url import normalizeLinkText
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")
MOST_EQUATIONS = 100  # in one cell; with more, it is shown as typed
_EMBEDDED = tuple(f"data:{kind};base64," for kind in IMAGE_TYPES)
_TAGS = (
    "b blockquote br caption code em h1 h2 h3 h4 h5 h6 hr i img li ol p pre s span strong sub sup "
    "table tbody td tfoot th thead tr u ul"
)
# Formgrader typesets maths with MathJax, where these set links or styles, load code or define more.
_ACTIVE_TEX = re.compile(
    r"\\(?=(?:href|style|class|cssId|require|unicode|bbox|mmlToken|[gex]?def|let|definecolor"
    r"|(?:re)?new(?:command|environment|extarrow)|Newextarrow|DeclareMathOperator)(?![a-zA-Z]))"
)
_MATH_DELIMITERS = {
    "math_inline": "$",
    "math_inline_double": "$$",
    "math_block": "$$",
    "amsmath": "",
}
# Left as they are, these would let a notebook viewer's own Markdown parser back into our HTML.
_ENTITIES = str.maketrans({character: f"&#{ord(character)};" for character in "\n\r$\\[`"})


def _safe_address(tag: str, attribute: str, value: str) -> str | None:
    allowed = {"src": _EMBEDDED, "href": ("http://", "https://", "mailto:")}
    return value if value.startswith(allowed.get(attribute, "")) else None


def _cleaner(links: bool) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=set(_TAGS.split()) | ({"a"} if links else set()),
        attributes={
            "*": set(),
            "a": {"href"},
            "img": {"src", "alt"},
            "ol": {"start"},
            "td": {"colspan", "rowspan"},
            "th": {"colspan", "rowspan"},
        },
        allowed_classes={"span": {"math"}},
        attribute_filter=_safe_address,
        # Without these classes, Formgrader runs a table's columns together.
        set_tag_attribute_values={"table": {"class": "table table-condensed"}},
        url_schemes={"data", "http", "https", "mailto"},
    )


_STUDENTS_CLEANER, _MARKERS_CLEANER = _cleaner(links=False), _cleaner(links=True)


def clean_html(html: str) -> str:
    """Only text, tables and embedded images are left."""
    return _ACTIVE_TEX.sub("\\\\\N{ZERO WIDTH SPACE}", _STUDENTS_CLEANER.clean(html))


def markdown_html(source: str, attachments: dict[str, str]) -> str:
    """A student's Markdown, with HTML and links shown as typed. `attachments` has data: URLs."""
    return clean_html(_render(_STUDENTS_MARKDOWN, source, attachments))


@lru_cache(maxsize=1024)  # markers give many students the same comment
def markers_html(source: str) -> str:
    """A marker's or an instructor's Markdown, whose links work."""
    return _MARKERS_CLEANER.clean(_render(_MARKERS_MARKDOWN, source, {}))


def as_markdown_cell(html: str) -> str:
    """The source of a Markdown cell that shows exactly this HTML."""
    return f"<div>{html.translate(_ENTITIES)}</div>"


def _render(parser: MarkdownIt, source: str, attachments: dict[str, str]) -> str:
    if source.count("$$") > 2 * MOST_EQUATIONS:  # each unclosed one is a search to the end
        return f"<pre>{escape(source)}</pre>"
    # Each is shown once, so that a thousand mentions can't multiply a picture's size.
    return parser.render(source, {"unshown": dict(attachments)})


def _render_text(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    # MathJax looks for a pair of dollars within one element, so prices are left as prices.
    return escape(tokens[index].content, quote=False).replace("$", "<span>$</span>")


def _render_math(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    token = tokens[index]
    delimiter = _MATH_DELIMITERS[token.type]
    math = f'<span class="math">{delimiter}{escape(token.content)}{delimiter}</span>'
    return f"<p>{math}</p>" if token.block else math


def _render_image(_: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    address = str(token.attrs["src"])
    name = normalizeLinkText(address.removeprefix("attachment:"))
    address = env["unshown"].pop(name, address)
    if address.startswith(_EMBEDDED):
        return f'<img src="{escape(address)}" alt="{escape(token.content)}">'
    return escape(f"![{token.content}]({address})")


def _parser(**options: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"maxNesting": 20, **options})
    prices = {"allow_space": False, "allow_digits": False}  # $20 and $0 hold no maths
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True, **prices)
    parser.use(amsmath_plugin)
    parser.add_render_rule("text", _render_text)
    parser.add_render_rule("image", _render_image)
    for rule in _MATH_DELIMITERS:
        parser.add_render_rule(rule, _render_math)
    return parser


_STUDENTS_MARKDOWN = _parser().disable(["link", "autolink", "reference"])
_MARKERS_MARKDOWN = _parser(breaks=True, linkify=True)
# Else a file's name, such as helpers.py, would be taken for a site's.
_MARKERS_MARKDOWN.linkify = LinkifyIt(options={"fuzzy_link": False})
