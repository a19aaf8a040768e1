// Naming the key that was pressed, on any keyboard.

const QUESTION_MARKS = "?？︖";

/**
 * Such as `X`, `1`, `?`, `Enter` or `Shift+ArrowLeft`. A Latin letter is the one that is typed, so that AZERTY's labels
 * hold. A key that types another script goes by its place, which is the Latin letter that such keyboards also show.
 * @param {KeyboardEvent} event
 */
export function keyName({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  if (altKey || !key) return "";
  const control = ctrlKey || metaKey ? "Ctrl+" : "";
  if (QUESTION_MARKS.includes(key) || (code === "Slash" && shiftKey && key > "~")) return `${control}?`;
  // AZERTY needs Shift for digits, and Mongolian Cyrillic has signs there.
  if (/^Digit\d$/.test(code) || /^\d$/.test(key)) return control + (code.match(/\d/)?.[0] ?? key);
  const foreign = !/^[ -~]$/.test(key) && (key.length === 1 || key === "Process" || key === "Dead");
  const name = foreign && code.startsWith("Key") ? code.slice(3) : key.length === 1 ? key.toUpperCase() : key;
  return control + (shiftKey ? "Shift+" : "") + name;
}

/**
 * How a key's name is written on a button.
 * @param {string} name
 */
export function keyLabel(name) {
  /** @type {Record<string, string>} */
  const signs = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Enter: "↵", Escape: "Esc" };
  return name.replace(/\w+$/, (last) => signs[last] ?? last.replace("PageUp", "PgUp").replace("PageDown", "PgDn"));
}

/** @param {EventTarget | null} target */
export function takesText(target) {
  const fields = "textarea, select, input:not([readonly], [type=button], [type=checkbox])";
  return target instanceof Element && target.matches(fields);
}
