// The one classic script: browsers do not all run <script type="module"> in XHTML.
// Brat starts while the modules load, so its events are kept until they can be delivered.
(() => {
  const EVENTS = ["collectionLoaded", "current", "newSourceData", "dataReady", "doneRendering", "edited", "clearSVG"];
  const { src, dataset } = document.currentScript;
  const main = import(new URL(location.pathname.endsWith("/diff.xhtml") ? "edits.js" : "main.js", src));
  const strings = fetch(new URL("strings.json", src))
    .then((response) => (response.ok ? response.json() : {}))
    .catch(() => ({}));

  // Brat asks for its fonts as style sheets too, which only wastes a slow link. Its real style sheets declare them.
  head.ready("webfont.js", () => {
    const load = WebFont.load.bind(WebFont);
    WebFont.load = (config) => load({ ...config, custom: { ...config.custom, urls: [] } });
  });

  head.ready(() => {
    const missed = [];
    let deliver = (...event) => missed.push(event);
    for (const name of EVENTS) dispatcher.on(name, null, (...values) => void deliver(name, values));
    Promise.all([main, strings]).then(([{ start }, translated]) => {
      deliver = start(dataset.account ?? null, translated);
      for (const event of missed) deliver(...event);
    });
  });
})();
