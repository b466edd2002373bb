"""Ask for a guess before a result is shown. The answer is not here, so it can't be glimpsed."""

from html import escape

import ipywidgets as widgets
from IPython.display import display


def guess(question: str, *options: str) -> None:
    """Show a question with options to choose from. Without a kernel, they are plain text."""
    heading = f"<b>Guess first.</b> {escape(question)}"
    choice = widgets.RadioButtons(options=options, value=None, layout={"width": "auto"})
    reply = widgets.HTML()

    def acknowledge(_: object) -> None:
        reply.value = "<i>Hold that thought, and read on to find out.</i>"

    choice.observe(acknowledge, "value")
    frame = {"border_left": "4px solid #56B4E9", "padding": "0 0.8em"}
    box = widgets.VBox([widgets.HTML(heading), choice, reply], layout=frame)
    items = "".join(f"<li>{escape(option)}</li>" for option in options)
    still = {
        "text/html": f"<p>{heading}</p><ul>{items}</ul>",
        "text/plain": f"Guess first. {question} ({' / '.join(options)})",
    }
    display(box._repr_mimebundle_() | still, raw=True)
