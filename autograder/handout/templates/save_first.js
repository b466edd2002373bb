// JupyterLab's Download fetches the file as it was last saved. This holds it back until a save.
(() => {
  if (window.courseSavesFirst) return;
  window.courseSavesFirst = true;
  const DOWNLOAD = '.lm-Menu .lm-mod-active[data-command$=":download"]';
  const UNSAVED = ".lm-TabBar-tab.jp-mod-current.jp-mod-dirty";
  const PATIENCE = 10_000; // ms. If the save fails, the older file is better than none.

  async function saveFirst(event) {
    const item = document.querySelector(DOWNLOAD);
    const chosen = event.type === "keydown" ? event.key === "Enter" : item?.contains(event.target);
    if (!(event.isTrusted && item && chosen && document.querySelector(UNSAVED))) return;
    event.stopImmediatePropagation();
    const modifier = /Mac/.test(navigator.platform) ? "metaKey" : "ctrlKey";
    const keys = { key: "s", keyCode: 83, [modifier]: true, bubbles: true, cancelable: true };
    document.querySelector("#jp-main-dock-panel").dispatchEvent(new KeyboardEvent("keydown", keys));
    const end = Date.now() + PATIENCE;
    while (document.querySelector(UNSAVED) && Date.now() < end) {
      await new Promise((resume) => setTimeout(resume, 50));
    }
    event.target.dispatchEvent(new event.constructor(event.type, event));
  }

  for (const type of ["pointerup", "mouseup", "keydown"]) {
    window.addEventListener(type, saveFirst, true);
  }
})();
