"""Widgets: controls above a figure that is redrawn when they move."""

import gc
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from lib.style import encoded_png, image_tag, show_png
from lib.unfinished import as_html

_FIT = {"style": {"description_width": "11em"}, "layout": {"width": "34em", "max_width": "95%"}}


def slider(label: str, value: float, low: float, high: float, step: float) -> widgets.FloatSlider:
    decimals = f"{step:g}".partition(".")[2]
    # Redrawing at every pixel of a drag would leave the picture far behind the hand.
    return widgets.FloatSlider(
        value,
        min=low,
        max=high,
        step=step,
        description=label,
        readout_format=f".{len(decimals)}f",
        continuous_update=False,
        **_FIT,
    )


def stops(label: str, value: Any, options: Any) -> widgets.SelectionSlider:
    """A slider that stops only at the given options."""
    return widgets.SelectionSlider(
        options=options, value=value, description=label, continuous_update=False, **_FIT
    )


def menu(label: str, value: Any, options: Any) -> widgets.Dropdown:
    return widgets.Dropdown(options=options, value=value, description=label, **_FIT)


def play(draw: Callable[..., Figure], alt: str, **controls: widgets.ValueWidget) -> None:
    """Show `draw(name=value, ...)` under its controls, and leave the first picture as a still.

    A failure of the first drawing is raised, for `lib.needs` to explain. The axes stay where
    that drawing put them, so give it the longest labels and the most lines of title.
    """

    def current() -> Figure:
        # A learner's debugging prints and overflow warnings would pile up at every move.
        with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            return draw(**{name: control.value for name, control in controls.items()})

    def redraw(_: object) -> None:
        try:
            fig = current()
            # Working out the layout is half the cost of a drawing, and makes the axes jump.
            fig.set_layout_engine(None)
            for ax, placed in zip(fig.axes, first.axes, strict=False):
                ax.set_position(placed.get_position(original=True))
            picture.value = image_tag(encoded_png(fig), f"{fig.get_suptitle()}. {alt}")
        except Exception as error:
            picture.value = as_html(f"These settings stop with {type(error).__name__}: {error}")

    first = current()
    gc.freeze()  # or some redraws would stall while Python looks over every loaded library
    still = encoded_png(first)
    picture = widgets.HTML(image_tag(still, alt))
    for control in controls.values():
        control.observe(redraw, "value")
    box = widgets.VBox([*controls.values(), picture])
    box.add_class("lesson-widget")
    show_png(still, alt, box._repr_mimebundle_())
