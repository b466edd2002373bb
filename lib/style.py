"""The style of every figure and note, and how they are shown in a notebook."""

from base64 import b64encode
from html import escape
from io import BytesIO
from typing import Any

from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

CLASSES = ("apparel", "home", "accessories")
# Class number k is drawn in COLOURS[k] with MARKERS[k]. The colours are Okabe and Ito's,
# which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK = "#333333"  # for what belongs to no class
GREY = "#999999"  # for baselines and other references
# For `ax.legend`, where a slider or a learner's result could put data in any corner.
LEGEND_ABOVE: dict[str, Any] = {
    "loc": "lower right",
    "bbox_to_anchor": (1, 1),
    "ncols": 3,
    "frameon": False,
    "fontsize": 9,
    "borderpad": 0,
}


def class_style(k: int) -> dict[str, Any]:
    """Class number k's colour and marker, as in `ax.scatter(x, y, **class_style(k))`."""
    return {"color": COLOURS[k % len(COLOURS)], "marker": MARKERS[k % len(MARKERS)]}


def figure(
    title: str, columns: int = 1, size: tuple[float, float] = (7.5, 3.4), **layout: Any
) -> tuple[Figure, Any]:
    """A figure whose title states its finding, and its axes. `layout` goes to `subplots`."""
    # Not pyplot's figure, which a notebook would show a second time, without alt text.
    fig = Figure(figsize=size, dpi=100, layout="constrained", facecolor="white")
    FigureCanvasAgg(fig)
    fig.suptitle(title, x=0.01, ha="left", fontsize=11.5, fontweight="bold")
    axes = fig.subplots(ncols=columns, **layout)
    for ax in fig.axes:
        ax.spines[["top", "right"]].set_visible(False)
    return fig, axes


def encoded_png(fig: Figure) -> str:
    """The picture in base 64, as notebooks and web pages hold it."""
    picture = BytesIO()
    # savefig would lay the figure out and draw it twice.
    FigureCanvasAgg(fig).print_png(picture, metadata={"Software": None})
    return b64encode(picture.getvalue()).decode()


def image_tag(png: str, alt: str) -> str:
    return f'<img src="data:image/png;base64,{png}" alt="{escape(alt)}" style="max-width: 100%">'


def show_png(png: str, alt: str, html: str, **options: Any) -> None:
    """Show a picture, as `html` in programs that can show that. `options` go to `display`."""
    forms = {"text/html": html, "image/png": png, "text/plain": alt}
    display(forms, metadata={"image/png": {"alt": alt}}, raw=True, **options)


def show(fig: Figure, alt: str) -> None:
    """Show a figure. `alt` describes it to a reader who can't see it."""
    png = encoded_png(fig)
    show_png(png, alt, image_tag(png, alt))  # JupyterLab ignores a PNG's alt


def note_html(*paragraphs: str) -> str:
    """Plain text in a quiet frame, with whatever is in `backticks` set as code."""
    parts = "<br>".join(map(escape, paragraphs)).split("`")
    parts[1::2] = [f"<code>{code}</code>" for code in parts[1::2]]
    frame = "border-left: 4px solid #999; padding: 0.4em 0.8em; margin: 0.3em 0"
    return f'<p style="{frame}">{"".join(parts)}</p>'


def show_note(*paragraphs: str) -> None:
    display({"text/plain": "\n".join(paragraphs), "text/html": note_html(*paragraphs)}, raw=True)
