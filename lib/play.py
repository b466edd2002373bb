"""Widgets: controls above a figure that is redrawn when they move."""

import gc
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import cache
from importlib import import_module
from io import StringIO
from types import SimpleNamespace
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from lib.style import encoded_png, image_tag, note_html, show, show_note, show_png

_SIZE = {"style": {"description_width": "11em"}, "layout": {"width": "34em", "max_width": "95%"}}
# Redrawing at every pixel of a drag would leave the picture far behind the hand.
_SLIDER = {"continuous_update": False, **_SIZE}
_NO_CONTROLS = (
    "This picture has no controls, because ipywidgets isn't installed here. Your marks don't "
    "depend on them. To get them, run `%pip install ipywidgets` in a new cell, and restart Jupyter."
)
_WIDGET = "application/vnd.jupyter.widget-view+json"
_ASLEEP = "This is a saved picture. To wake its controls, run all the cells (Run → Run All Cells)."
# A widget dies with its kernel, and JupyterLab then puts an error above the saved picture.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ * .saved-picture):not(:has(.lesson-widget))"
    " {display: none}</style>"
)
# JupyterLab would take a control's arrows to move between cells, and its letters as shortcuts.
_KEEP_KEYS = (
    "this.closest('.lesson-widget').onkeydown = (e) => "
    "e.ctrlKey || e.metaKey || ['Enter', 'Escape'].includes(e.key) || e.stopPropagation()"
)


def slider(label: str, value: float, low: float, high: float, step: float) -> Any:
    decimals = f"{step:g}".partition(".")[2]
    reach = {"min": low, "max": high, "step": step}
    return _control(
        "FloatSlider", label, value, readout_format=f".{len(decimals)}f", **reach, **_SLIDER
    )


def option_slider(label: str, value: Any, options: Any) -> Any:
    """A slider that stops only at the given options."""
    return _control("SelectionSlider", label, value, options=options, **_SLIDER)


def menu(label: str, value: Any, options: Any) -> Any:
    return _control("Dropdown", label, value, options=options, **_SIZE)


def checkbox(label: str, value: bool) -> Any:
    return _control("Checkbox", label, value)


def _control(kind: str, label: str, value: Any, **settings: Any) -> Any:
    if (widgets := _ipywidgets()) is None:
        return SimpleNamespace(value=value)
    return getattr(widgets, kind)(value=value, description=label, **settings)


@cache
def _ipywidgets() -> Any:
    """Imported at first use, as it is slow to load. A standalone notebook's Python may lack it."""
    with suppress(ImportError):
        return import_module("ipywidgets")


def play(draw: Callable[..., Figure], alt: str, **controls: Any) -> None:
    """Show `draw(name=value, ...)` under its controls, and save the latest picture beneath.

    A failure of the first drawing is raised, for `lib.needs` to explain. The axes stay where
    that drawing put them, so give it the longest labels and the most lines of title.
    """

    def current() -> Figure:
        # A learner's debugging prints and overflow warnings would pile up at every move.
        with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            return draw(**{key: control.value for key, control in controls.items()})

    def redraw(_: object) -> None:
        try:
            fig = current()
            # Working out the layout is half the cost of a drawing, and makes the axes jump.
            fig.set_layout_engine(None)
            for ax, placed in zip(fig.axes, first.axes, strict=False):
                ax.set_position(placed.get_position(original=True))
            png, described = encoded_png(fig), f"{fig.get_suptitle()}. {alt}"
            picture.value = image_tag(png, described)
            _show_saved_picture(png, described, name, update=True)
        except Exception as error:
            picture.value = note_html(f"These settings stop with {type(error).__name__}: {error}")

    first, widgets = current(), _ipywidgets()
    if widgets is None:
        show_note(_NO_CONTROLS)
        show(first, alt)
        return
    gc.freeze()  # or some redraws would stall while Python looks over every loaded library
    png = encoded_png(first)
    picture = widgets.HTML(image_tag(png, alt))
    name = f"picture-{picture.model_id}"
    for control in controls.values():
        control.observe(redraw, "value")
    # This rule is part of the widget, so the saved picture is hidden only while the widget lives.
    hide_saved = widgets.HTML(f'<style onload="{_KEEP_KEYS}">.{name} {{display: none}}</style>')
    box = widgets.VBox([*controls.values(), picture, hide_saved])
    box.add_class("lesson-widget")
    # `display(box)` would save the whole picture once more, as the widget's description.
    view = {"model_id": box.model_id, "version_major": 2, "version_minor": 0}
    display({_WIDGET: view, "text/plain": ""}, raw=True)
    _show_saved_picture(png, alt, name)


def _show_saved_picture(png: str, alt: str, name: str, update: bool = False) -> None:
    # Colab saves the widget itself, and fences it off, so that it couldn't hide a second picture.
    if "google.colab" in sys.modules:
        return
    content = _HIDE_DEAD_WIDGET + note_html(_ASLEEP) + image_tag(png, alt)
    html = f'<div class="saved-picture {name}">{content}</div>'
    show_png(png, alt, html, display_id=name, update=update)
