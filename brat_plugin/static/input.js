// The keyboard, and the mouse in Brat's page. The reading view has pointer.js.

import { dialogIsOpen } from "./views/brat.js";
import { bratElement } from "./dom.js";
import { keyName, takesText } from "./keys.js";

/** @import { Plugin } from "./main.js" */

/** @param {Plugin} plugin */
export function listenToInput(plugin) {
  const svg = bratElement("svg");
  /** @param {MouseEvent} event */
  const snap = ({ altKey }) => altKey || plugin.review?.byLetter || plugin.drawing.snapSelection();
  addEventListener("keydown", (event) => onKey(plugin, event), { capture: true });
  svg.addEventListener("click", (event) => onClick(plugin, event));
  svg.addEventListener("mouseup", snap, { capture: true });
  if (plugin.served) bratElement("auth_button").addEventListener("click", signOut, { capture: true });
}

/**
 * @param {Plugin} plugin
 * @param {KeyboardEvent} event
 */
function onKey(plugin, event) {
  const { review, groups, navigation } = plugin;
  const key = keyName(event);
  const isOnButton =
    key === "Enter" && event.target instanceof Element && event.target.matches("#assist-bar :is(button, a)");
  if (isOnButton) event.stopPropagation();
  if (isOnButton || takesText(event.target) || dialogIsOpen()) return;
  // Brat would open dialogs of its own beneath the reading view.
  if (navigation.reading) event.stopPropagation();
  if (key === "Escape" && (review?.resized || review?.nesting)) {
    review.nesting = false;
    return plugin.point(() => review.focus);
  }
  const bound = groups.flatMap(({ commands }) => commands).filter(({ keys }) => keys.includes(key));
  const allowed = bound.filter((each) => plugin.allows(each));
  const command = allowed.find(({ overrides }) => overrides) ?? allowed[0] ?? bound[0];
  if (!command) return;
  event.preventDefault();
  event.stopPropagation();
  if (command.repeats || !event.repeat) plugin.run(command);
}

/**
 * @param {Plugin} plugin
 * @param {MouseEvent} event
 */
function onClick(plugin, event) {
  const { review } = plugin;
  if (!review?.isLoaded || dialogIsOpen()) return;
  const spanId = event.target instanceof SVGElement && event.target.dataset.spanId;
  const entity = review.entities.find(({ id }) => id && id === spanId);
  const bounds = entity ?? plugin.drawing.wordAt(event);
  if (bounds) plugin.point(() => review.clicked(bounds, entity));
}

/**
 * The login is the sidecar's, so Brat's own button must end that one.
 * @param {Event} event
 */
function signOut(event) {
  event.stopImmediatePropagation();
  const form = Object.assign(document.createElement("form"), { method: "post", action: "logout" });
  document.body.appendChild(form).submit();
}
