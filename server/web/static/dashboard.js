// What makes the pages pleasant. Each of them also works without it.
"use strict";

/** Show a training round's progress until it is over, and then the page with its outcome. */
async function follow(element) {
  for (let shown = ""; ; ) {
    await new Promise((resume) => setTimeout(resume, 600));
    const answer = await fetch(element.dataset.follow).catch(() => null);
    if (answer && answer.status !== 200) return location.reload();
    const latest = (await answer?.text()) ?? shown;
    // A screen reader announces each replacement.
    if (latest !== shown) element.innerHTML = shown = latest;
  }
}

/** A digit picks that answer in a row of them, by the key's place and not its letter, and goes to the next row. */
function pickByDigit(event) {
  const row = event.target.closest("[role=radiogroup]");
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
  const answer = row && digit && row.querySelectorAll("input")[digit[1] - 1];
  if (!answer || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  answer.click();
  const rows = [...answer.form.querySelectorAll("[role=radiogroup]")];
  (rows[rows.indexOf(row) + 1]?.querySelector(":checked") ?? answer).focus();
}

/** Ask before leaving a form with answers that are not saved. */
function keep(form) {
  const warn = (event) => event.preventDefault();
  form.addEventListener("input", () => addEventListener("beforeunload", warn));
  form.addEventListener("submit", () => removeEventListener("beforeunload", warn));
}

/** Refuse too large an upload before it is sent, confirm what cannot be undone, and send a form once only. */
function send(event) {
  const form = event.target;
  const question = event.submitter?.dataset.confirm;
  const files = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  const tooLarge = files.reduce((size, file) => size + file.size, 0) > form.dataset.limit * 1e6;
  if (tooLarge) alert(form.dataset.tooLarge);
  if (tooLarge || form.hasAttribute("aria-busy") || (question && !confirm(question))) event.preventDefault();
  else if (form.method === "post") {
    form.setAttribute("aria-busy", "true");
    // The browser does not say when somebody has stopped it.
    setTimeout(() => form.removeAttribute("aria-busy"), files.length ? 120_000 : 10_000);
  }
}

/** A box that ticks all the boxes in its table. */
function tickAll(box) {
  box.hidden = false;
  box.addEventListener("change", () => {
    for (const other of box.closest("table").querySelectorAll("[type=checkbox]")) other.checked = box.checked;
  });
}

/** An option of the export is offered only for the formats that have it. */
function offerByFormat(option) {
  const box = option.control;
  const update = () => (box.disabled = !option.dataset.formats.split(" ").includes(box.form.elements.format.value));
  box.form.addEventListener("change", update);
  addEventListener("pageshow", update);
}

const each = (selector, visit) => document.querySelectorAll(selector).forEach(visit);
const clock = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

each("time", (time) => (time.textContent = clock.format(new Date(time.dateTime))));
each("[data-follow]", follow);
each("[data-numbered]", (form) => form.addEventListener("keydown", pickByDigit));
each("[data-keep]", keep);
each("[data-all]", tickAll);
each("[data-formats]", offerByFormat);
addEventListener("submit", send);
addEventListener("pageshow", () => each("form", (form) => form.removeAttribute("aria-busy")));
