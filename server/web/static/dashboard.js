// Conveniences for the dashboard. Each page also works without them.
"use strict";

/**
 * Show the progress of training or a download until it is over, and then the page with its outcome.
 * @param {HTMLElement} element
 */
async function followProgress(element) {
  for (let shown = ""; ; ) {
    await new Promise((resume) => setTimeout(resume, 600));
    const answer = await fetch(String(element.dataset.follow)).catch(() => null);
    if (answer && answer.status !== 200) return location.reload();
    const latest = (await answer?.text()) ?? shown;
    // A screen reader announces each replacement.
    if (latest !== shown) element.innerHTML = shown = latest;
  }
}

/**
 * A digit chooses that answer in a row of them, by the key's place and not its letter, and goes to the next row.
 * @param {HTMLFormElement} form
 * @param {KeyboardEvent} event
 */
function chooseByDigit(form, event) {
  const row = /** @type {Element} */ (event.target).closest("[role=radiogroup]");
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
  const answer = row && digit && row.querySelectorAll("input")[Number(digit[1]) - 1];
  if (!answer || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  answer.click();
  const rows = [...form.querySelectorAll("[role=radiogroup]")];
  const next = /** @type {HTMLElement | null} */ (rows[rows.indexOf(row) + 1]?.querySelector(":checked"));
  (next ?? answer).focus();
}

/**
 * Ask before leaving a form with answers that are not saved.
 * @param {HTMLFormElement} form
 */
function warnIfUnsaved(form) {
  /** @param {Event} event */
  const warn = (event) => event.preventDefault();
  form.addEventListener("input", () => addEventListener("beforeunload", warn));
  form.addEventListener("submit", () => removeEventListener("beforeunload", warn));
}

/**
 * Refuse too large an upload before it is sent, confirm what cannot be undone, and send a form once only.
 * @param {SubmitEvent} event
 */
function guardSubmit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const question = event.submitter?.dataset.confirm;
  const files = [...form.querySelectorAll("input")].flatMap((input) => [...(input.files ?? [])]);
  const tooLarge = files.reduce((size, file) => size + file.size, 0) > Number(form.dataset.limit) * 1e6;
  if (tooLarge) alert(form.dataset.tooLarge);
  if (tooLarge || form.hasAttribute("aria-busy") || (question && !confirm(question))) event.preventDefault();
  else if (form.method === "post") {
    form.setAttribute("aria-busy", "true");
    // The browser does not say when somebody has stopped it.
    setTimeout(() => form.removeAttribute("aria-busy"), files.length ? 120_000 : 10_000);
  }
}

/**
 * A box that ticks all the boxes in its table.
 * @param {HTMLInputElement} box
 */
function tickAll(box) {
  box.hidden = false;
  box.addEventListener("change", () => {
    for (const other of box.closest("table")?.querySelectorAll("input") ?? []) {
      if (other.type === "checkbox") other.checked = box.checked;
    }
  });
}

/**
 * An option of the export is enabled only for the formats that have it.
 * @param {HTMLLabelElement} option
 */
function enableByFormat(option) {
  const box = /** @type {HTMLInputElement & {form: HTMLFormElement}} */ (option.control);
  const formats = String(option.dataset.formats).split(" ");
  const update = () => (box.disabled = !formats.includes(box.form.format.value));
  box.form.addEventListener("change", update);
  addEventListener("pageshow", update);
}

/**
 * The side menu is folded where it would stand above the page.
 * @param {HTMLDetailsElement} menu
 */
function foldIfNarrow(menu) {
  const narrow = matchMedia("(max-width: 52rem)");
  const update = () => (menu.open = !narrow.matches);
  narrow.addEventListener("change", update);
  update();
}

/**
 * Select the words at `START~END`, and scroll to them, which selecting does not.
 * @param {HTMLTextAreaElement} box
 */
function selectWords(box) {
  const [start, end] = String(box.dataset.select).split("~").map(Number);
  if (!end) return;
  const text = box.value;
  box.value = text.slice(0, end);
  const bottom = box.scrollHeight;
  box.value = text;
  box.setSelectionRange(start, end);
  box.focus();
  box.scrollTop = bottom > box.clientHeight ? bottom - box.clientHeight / 2 : 0;
}

/** @type {(selector: string, visit: (element: any) => unknown) => void} */
const each = (selector, visit) => document.querySelectorAll(selector).forEach(visit);
const clock = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
  hourCycle: "h23",
});

each("time", (time) => (time.textContent = clock.format(new Date(time.dateTime))));
each("[data-follow]", followProgress);
each("[data-numbered]", (/** @type {HTMLFormElement} */ form) =>
  form.addEventListener("keydown", (event) => chooseByDigit(form, event)),
);
each("[data-keep]", warnIfUnsaved);
each("[data-fold]", foldIfNarrow);
each("[data-select]", selectWords);
each("[data-all]", tickAll);
each("[data-formats]", enableByFormat);
addEventListener("submit", guardSubmit);
addEventListener("pageshow", () => each("form", (form) => form.removeAttribute("aria-busy")));
