"""Load, once, what every child of the forkserver would otherwise load for itself.

Only what an assignment imports is loaded, since each library makes every fork slower.
"""

import gc
import pkgutil
from importlib import import_module

import lib
from autograder.checks import calling, exercises
from autograder.grading.run.inside.shell import Shell
from autograder.grading.run.sandbox.huge_pages import use_huge_pages

# These start no thread when they are imported, so a process that has them can be forked.
LIBRARIES = {
    *("numpy", "scipy", "pandas", "matplotlib", "mpl_toolkits", "sklearn", "statsmodels"),
    *("seaborn", "networkx", "sympy", "nltk", "PIL", "skimage", "ipywidgets", "requests"),
    *("unittest", "pytest", "sqlite3"),
}
# Libraries put off much of their loading until they are first used.
FIRST_USES = {
    "numpy": "import numpy; print(numpy.linspace(0, 1, 3)); numpy.random.default_rng()",
    "pandas": """\
import pandas
table = pandas.DataFrame({"x": [0.0, 1.0], "y": ["a", "b"]})
display(table.groupby("y").describe(), pandas.crosstab(table.x, table.y))
""",
    "matplotlib": """\
import matplotlib.pyplot as plt
plt.plot([0, 1], label="$x^2$"), plt.legend(), plt.show()
""",
    "autograder": """\
import netrc, matplotlib.pyplot, pandas, pkgutil, requests, scipy.special
from sklearn import compose, datasets, ensemble, impute, linear_model, model_selection, pipeline
from sklearn.preprocessing import StandardScaler

table = pandas.DataFrame({"x": [0.0, 1.0, 2.0]})
columns = compose.make_column_transformer((StandardScaler(), ["x"]))
model = pipeline.make_pipeline(columns, linear_model.LogisticRegression())
repr(model.fit(table, pandas.Series(list("abc")))), model.predict(table)
matplotlib.pyplot.figure().text(0, 0, "fonts")
pkgutil.resolve_name("math:pi")
""",
}
_loaded: set[str] = set()


def warm_up(shell: Shell, modules: list[str]) -> None:
    if not (new := [name for name in ["numpy", *modules] if name not in _loaded]):
        return
    gc.disable()  # imports make no garbage to speak of
    for module in dict.fromkeys(new):
        if module == "autograder":
            _load_course()
        if module.partition(".")[0] in {*LIBRARIES, "autograder"}:
            code = FIRST_USES.get(module, f"import {module}")
            # This leaves the notebook no name, and no error to change how its cells are run.
            shell.run(f"try: exec({code!r}, {{}})\nexcept Exception: pass")
    _loaded.update(new)
    gc.freeze()  # or each child's first collection would copy every page
    gc.enable()
    use_huge_pages()


def _load_course() -> None:
    for package in lib, calling:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for module in pkgutil.walk_packages(exercises.__path__, f"{exercises.__name__}."):
        if module.name.endswith("_probe"):  # the files beside them hold the judges
            import_module(module.name)
