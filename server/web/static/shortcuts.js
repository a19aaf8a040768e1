// A key presses the control that names it in `aria-keyshortcuts`, and Z the notice's Undo.
// As in Brat, a letter of another script counts by its place on the keyboard.
"use strict";

addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.altKey || event.metaKey || event.shiftKey) return;
  // Enter on a focused control is that control's own.
  if (event.key === "Enter" && /** @type {Element} */ (event.target).closest("a, button, summary")) return;
  const key = event.key > "~" ? event.code.replace(/^Key/, "") : event.key.replace(/^[a-z]$/, (x) => x.toUpperCase());
  const control = document.querySelector(key === "Z" ? ".notice button" : `[aria-keyshortcuts="${CSS.escape(key)}"]`);
  // While an answer is on its way, the page still shows the place that it settles.
  if (!(control instanceof HTMLElement) || document.querySelector("form[aria-busy]")) return;
  event.preventDefault();
  control.click();
});
