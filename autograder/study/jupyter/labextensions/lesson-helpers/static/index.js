// A JupyterLab extension that imports nothing, and so needs no build step.
(() => {
  const EVENT = "https://multiclass-course.invalid/notebook";

  // JupyterLab opens a text cell on a double click but gives it no cursor, so that what is typed
  // next runs as shortcuts, which can delete cells.
  function giveCursor(notebook, event) {
    const cell = notebook.activeCell;
    const clicked = event.composedPath().includes(cell?.node);
    if (clicked && cell.model.type === "markdown" && !cell.rendered) {
      notebook.mode = "edit";
    }
  }

  // In a written answer, "$20 and $0" are sums of money, not the two ends of a formula.
  function keepDollars(notebook) {
    for (const cell of notebook.widgets) {
      if (cell.model.type === "markdown" && cell.model.getMetadata("nbgrader")?.solution) {
        const hasMoney = /\$ ?\d/.test(cell.model.sharedModel.getSource());
        cell.renderer.toggleClass("mathjax_ignore", hasMoney);
      }
    }
  }

  // Only a learner's copy of a lesson has checksums. A worked solution opens at its top.
  const isLesson = (notebook) => Boolean(notebook.model.getMetadata("course")?.checksums);

  // The cell that the learner last ran by hand. Run All would erase it from the cells' counts.
  function goToPlace(notebook) {
    const cells = notebook.widgets.map((cell) => cell.model);
    const counts = cells.map((cell) => cell.executionCount ?? 0);
    const lastRun = counts.some(Boolean) && cells[counts.indexOf(Math.max(...counts))];
    const place = cells.find((cell) => cell.id === notebook.model.getMetadata("course").place);
    if (place || lastRun) {
      notebook.setFragment(`#cell-id=${(place || lastRun).id}`);
    }
  }

  // Running cells moves the selection before a command reports, so `place` lags a moment behind.
  function keepPlace(panel, app) {
    const notebook = panel.content;
    let place = notebook.activeCell;
    notebook.activeCellChanged.connect(() => setTimeout(() => (place = notebook.activeCell)));
    app.commands.commandExecuted.connect((_, { id, result }) => {
      const cell = place;
      if (app.shell.currentWidget !== panel || !notebook.widgets.includes(cell)) return;
      if (id.startsWith("notebook:run-cell")) {
        const about = notebook.model.getMetadata("course");
        notebook.model.setMetadata("course", { ...about, place: cell.model.id });
      } else if (id === "notebook:run-all-cells" || id === "notebook:restart-run-all") {
        notebook.activeCellIndex = notebook.widgets.indexOf(cell);
        const show = () => notebook.activeCell === cell && notebook.scrollToCell(cell, "center");
        show();
        result.finally(show); // new outputs above it have moved it
      }
    }, panel);
  }

  // `course fresh` and `course update` ask for this, through study/open_notebooks.py.
  function closeOnRequest(panel, app) {
    const events = app.serviceManager.events.stream;
    const asks = (event, action, file) =>
      event.schema_id === EVENT && event.action === action && event.path === file;
    events.connect(async (_, event) => {
      const file = panel.context.path;
      if (!asks(event, "close", file)) return;
      if (panel.context.model.dirty) await panel.context.save();
      events.connect(function reopen(_, later) {
        if (!asks(later, "reopen", file)) return;
        events.disconnect(reopen);
        app.serviceManager.sessions
          .refreshRunning()
          .then(() => app.commands.execute("docmanager:open", { path: file }));
      });
      panel.close();
    }, panel);
  }

  function extend(panel, app) {
    const notebook = panel.content;
    // On the panel, to come after the notebook's own handler.
    panel.node.addEventListener("dblclick", (event) => giveCursor(notebook, event));
    notebook.modelContentChanged.connect(keepDollars);
    closeOnRequest(panel, app);
    panel.revealed.then(() => {
      if (!isLesson(notebook)) return;
      keepPlace(panel, app);
      goToPlace(notebook);
    });
  }

  // JupyterLab would break a check's sentences in the middle of a word.
  document.head.appendChild(document.createElement("style")).textContent =
    ".jp-OutputArea .jp-RenderedText pre { word-break: normal; overflow-wrap: anywhere; }";

  const plugin = {
    id: "lesson-helpers:plugin",
    autoStart: true,
    activate: (app) =>
      app.docRegistry.addWidgetExtension("Notebook", { createNew: (panel) => extend(panel, app) }),
  };
  // JupyterLab loads an extension as a webpack "container", which is just this.
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["lesson-helpers"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
