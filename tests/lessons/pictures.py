"""Run in the lessons' kernel: move every control to both ends, and report text that is cut off."""

import sys

import lib.play
import lib.style

encode, play = lib.style.encoded_png, lib.play.play


def encode_and_measure(fig):
    png = encode(fig)
    drawn, page = fig.get_tightbbox(), fig.bbox_inches.padded(0.01)
    if not (page.contains(*drawn.min) and page.contains(*drawn.max)):
        print("Cut off:", fig.get_suptitle(), file=sys.stderr)
    return png


def play_to_the_ends(draw, alt, **controls):
    play(draw, alt, **controls)
    for control in controls.values():
        if hasattr(control, "options"):
            trait, ends = "index", (0, len(control.options) - 1)
        else:
            trait, ends = "value", (getattr(control, "min", False), getattr(control, "max", True))
        for end in ends:
            setattr(control, trait, end)
    draw(**{name: control.value for name, control in controls.items()})  # a redraw hides errors


lib.style.encoded_png = lib.play.encoded_png = encode_and_measure
lib.play.play = play_to_the_ends
