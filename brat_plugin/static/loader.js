// The one classic script: browsers do not all run <script type="module"> in XHTML.
// Brat may start while the modules load, so its events are kept until they can be delivered.
(() => {
  const EVENTS = ["collectionLoaded", "current", "newSourceData", "dataReady", "doneRendering", "edited", "clearSVG"];
  const { src, dataset } = /** @type {HTMLScriptElement} */ (document.currentScript);
  const main = import(new URL(location.pathname.endsWith("/diff.xhtml") ? "edits.js" : "main.js", src).href);
  const strings = fetch(new URL("strings.json", src))
    .then((response) => (response.ok ? response.json() : {}))
    .catch(() => ({}));

  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  /** @type {[string, unknown[]][]} */
  const missed = [];
  /** @type {(event: string, values: unknown[]) => void} */
  let deliver = (...event) => void missed.push(event);

  /**
   * A Brat that lacks what the plugin hooks into must not look as if it merely had no suggestions.
   * @param {unknown} error
   */
  async function showFailure(error) {
    reportError(error);
    const { _, el, useStrings } = await import(new URL("dom.js", src).href);
    useStrings(await strings);
    const cause = String(error);
    const text = _("The plugin does not work with this version of Brat. Tell the lead: %(cause)s", { cause });
    document.body.append(el("div.assist", { id: "assist-failure", role: "alert" }, text));
  }

  function hookIntoBrat() {
    // Brat asks for its fonts as style sheets too, which only wastes a slow link. Its real style sheets declare them.
    let fontsArePatched = false;
    head.ready("webfont.js", () => {
      const load = WebFont.load.bind(WebFont);
      WebFont.load = (config) => load({ ...config, custom: { ...config.custom, urls: [] } });
      fontsArePatched = true;
    });
    head.ready(() => {
      try {
        for (const name of EVENTS) dispatcher.on(name, null, (...values) => void deliver(name, values));
        deliver("bratStarted", []);
      } catch (error) {
        return void showFailure(error);
      }
      if (!fontsArePatched) reportError(new Error("The plugin's patch to webfont.js was not applied."));
    });
  }

  // The sidecar serves Brat's page with its start put off; see brat_plugin/client.py.
  let putOff = window.startBrat;
  if (!putOff) hookIntoBrat();

  function startBrat() {
    if (!putOff) return;
    putOff();
    putOff = undefined;
    hookIntoBrat();
  }

  /**
   * A link that fails while the modules load must not leave a blank page. None of them can be used here.
   * @param {Record<string, string>} translated
   */
  function showLoadFailure(translated) {
    /** @param {string} message */
    const _ = (message) => translated[message] ?? message;
    const textContent = _("The plugin could not be loaded. Reload the page.");
    const notice = { id: "assist-failure", className: "assist", role: "alert", textContent };
    document.body.append(Object.assign(document.createElement("div"), notice));
    startBrat();
  }

  async function startPlugin() {
    const [loaded, translated] = await Promise.all([main.catch(console.error), strings, parsed]);
    if (!loaded) return showLoadFailure(translated);
    try {
      deliver = loaded.start(dataset.account ?? null, translated, startBrat);
      for (const event of missed) deliver(...event);
    } catch (error) {
      showFailure(error);
    }
  }

  startPlugin();
})();
