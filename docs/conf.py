"""Sphinx's settings for the website. Build it with `sphinx-build -W docs site`."""

import sys
from importlib import metadata
from pathlib import Path

sys.path.insert(0, str(Path(__file__).with_name("_extensions")))

project = "multiclass-course"
release = metadata.version(project)
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "sphinx_click",
    "lesson_pages",
    "mathml",
]
default_role = "code"  # as the docstrings use backticks
autodoc_typehints = "none"
autodoc_member_order = "bysource"

myst_enable_extensions = ["dollarmath", "html_image"]
myst_heading_anchors = 4
myst_update_mathjax = False
nb_execution_mode = "off"  # `course build` has run the lessons, and CI checks that they are current
nb_code_prompt_show = "Show the model answer"
nb_code_prompt_hide = "Hide the model answer"

html_theme = "furo"
html_title = "Multiclass classification"
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_math_renderer = "mathml"
html_copy_source = False
html_show_copyright = False
html_theme_options = {"top_of_page_buttons": []}
