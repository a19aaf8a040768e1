// The plugin's dialogs. Each is modal, works from the keyboard, and closes with Escape.

import { _, chip, el, isTranslated } from "../dom.js";
import { keyLabel, keyName, takesText } from "../keys.js";

/**
 * @import { Command, Group } from "../commands.js"
 * @typedef {{label: string, keys: string[], run?: () => void | boolean}} Choice
 */

/**
 * @param {string} name
 * @param {(Node | string)[]} title
 * @param {Node[]} body
 * @param {Choice[]} choices one whose `run` gives false stays open
 */
export function openDialog(name, title, body, choices) {
  /** @param {Choice} choice */
  const choose = ({ run }) => {
    if (run?.() === false) return;
    dialog.close();
    dialog.dispatchEvent(new Event("assist-chosen", { bubbles: true }));
  };
  const buttons = choices.map((choice) =>
    el("button", { onclick: () => choose(choice) }, el("kbd", {}, keyLabel(choice.keys[0])), choice.label),
  );
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    event.stopPropagation(); // Brat would take Tab and the arrows for itself.
    const key = keyName(event);
    const isTyped = key.length === 1 && takesText(event.target);
    const choice = choices.find(({ keys }) => keys.includes(key));
    const isOnButton = key === "Enter" && buttons.some((button) => button === event.target);
    if (!choice || isTyped || event.isComposing || isOnButton) return;
    event.preventDefault();
    if (!event.repeat) choose(choice);
  };
  const content = el("div.assist-body", { tabIndex: -1 }, ...body);
  const properties = {
    id: `assist-${name}`,
    ariaLabel: title.map((part) => (part instanceof Node ? part.textContent : part)).join(""),
    onkeydown,
  };
  const parts = [el("h2", {}, ...title), content, el("footer", {}, ...buttons)];
  const dialog = /** @type {HTMLDialogElement} */ (el("dialog.assist", properties, ...parts));
  dialog.onclose = () => dialog.remove();
  document.body.appendChild(dialog).showModal();
  (content.querySelector("input") ?? content).focus();
  return dialog;
}

export const cancel = () => ({ label: _("Cancel"), keys: ["Escape"] });
/** @param {unknown} error */
export const errorNotice = (error) =>
  el("p.assist-error", {}, (error instanceof Error && error.message) || _("The server cannot be reached."));

/**
 * @param {number} count
 * @param {(leftovers: "accept" | "reject") => void} finish
 */
export function askLeftovers(count, finish) {
  const question = _("Suggestions that nobody has reviewed: %(count)s. What should become of them?", { count });
  openDialog(
    "leftovers",
    [_("Finish this document")],
    [el("p", {}, question)],
    [
      { label: _("Accept them"), keys: ["A"], run: () => finish("accept") },
      { label: _("Reject them"), keys: ["X"], run: () => finish("reject") },
      { label: _("Go on reviewing"), keys: ["Escape"] },
    ],
  );
}

/**
 * @param {string} words
 * @param {(note: string) => void} flagUnsure
 */
export function askNote(words, flagUnsure) {
  const input = /** @type {HTMLInputElement} */ (el("input", { type: "text", maxLength: 2000 }));
  const body = [
    el("label", {}, _("A note for the lead, if you like"), input),
    el(
      "p.assist-quiet",
      {},
      _("Until the lead settles it, this verse or sentence is neither learnt from nor exported."),
    ),
  ];
  const flag = { label: _("Flag as unsure"), keys: ["Enter"], run: () => flagUnsure(input.value) };
  openDialog("note", [_("Unsure about “%(words)s”", { words })], body, [flag, cancel()]);
}

/**
 * @param {Group[]} groups
 * @param {Promise<{text: string}> | null} guidelines
 */
export async function showHelp(groups, guidelines) {
  /** @param {Command} command */
  const line = ({ keys, help, type }) =>
    el(
      "tr",
      {},
      el("th", {}, ...keys.map((key) => el("kbd", {}, keyLabel(key)))),
      el("td", {}, type ? chip(type) : help),
    );
  /** @param {Group} group */
  const table = ({ title, commands }) => el("table", {}, el("caption", {}, title), ...commands.map(line));
  const mouse = _("A click or a tap puts the focus on a word. A drag takes whole words, or letters while Alt is held.");
  const notice = isTranslated() && el("p.assist-quiet", {}, _("This is a translation from the English."));
  const rules = el("section.assist-guidelines", { hidden: true });
  const body = [
    el("section", {}, el("div.assist-keys", {}, ...groups.map(table)), el("p.assist-quiet", {}, mouse), notice),
    rules,
  ];
  openDialog("help", [_("Keys and guidelines")], body, [{ label: _("Close"), keys: ["Escape", "?", "F1"] }]);
  const content = await guidelines?.then(({ text }) => text && el("p", { dir: "auto" }, text), errorNotice);
  if (content) rules.append(el("h3", {}, _("Guidelines")), content);
  rules.hidden = !content;
}
