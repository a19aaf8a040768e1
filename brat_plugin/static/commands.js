// Every command once: its keys, its button, its line in the help, and when it applies.

import { resizeAdvice } from "./views/bar.js";
import { askLeftovers, askNote, showHelp } from "./views/dialogs.js";
import { _, bratElement, present } from "./dom.js";

/**
 * @import { Plugin } from "./main.js"
 * @import { Focus } from "./document/review.js"
 * @typedef {object} Command
 * @property {string} id
 * @property {string[]} keys as `keyName` gives them; the first is on the button
 * @property {string} label
 * @property {string} help
 * @property {() => void} run
 * @property {() => unknown} [when] whether it applies now
 * @property {() => boolean} [isOn] whether it is switched on, if it is a switch
 * @property {boolean} [wholeDocument] whether it decides on the whole document, and so waits until that has been seen
 * @property {boolean} [repeats] whether holding the key repeats it; a decision never does
 * @property {boolean} [seldom] whether its button waits behind More, on any screen
 * @property {boolean} [overrides] whether it comes before other commands with its key
 * @property {import("./views/brat.js").Type} [type] the type that it chooses
 * @typedef {{name: string, title: string, commands: Command[]}} Group
 * @typedef {Pick<Plugin, "navigation" | "outbox" | "served" | "sidecar" | "typeNamed" | "types"> & {
 *   review: import("./document/review.js").Review, decisions: import("./document/decisions.js").Decisions,
 * }} Context the plugin while it shows a document
 */

/**
 * @param {Plugin} plugin
 * @returns {Group[]}
 */
export function commandGroups(plugin) {
  const { review, decisions, served } = plugin;
  const failing = { name: "trouble", title: _("When a save fails"), commands: failureCommands(plugin) };
  if (!review?.isLoaded || !decisions) {
    return [{ name: "document", title: "", commands: served ? [dashboardCommand()] : [] }, failing];
  }
  const context = { ...plugin, review, decisions };
  const documentCommands = [...finishCommands(context), ...pageCommands(context, plugin)];
  const groups = [
    { name: "decide", title: _("Decide"), commands: decideCommands(context) },
    { name: "types", title: _("Choose a type, and accept"), commands: [] },
    { name: "move", title: _("Move"), commands: moveCommands(context) },
    { name: "resize", title: _("Grow or shrink by a word or a suffix"), commands: resizeCommands(context) },
    { name: "many", title: _("Several at once"), commands: bulkCommands(context) },
    { name: "unsure", title: _("Second thoughts"), commands: served ? unsureAndUndoCommands(context) : [] },
    { name: "document", title: _("The document"), commands: documentCommands },
    failing,
  ];
  for (const added of plugin.extensions.flatMap(({ commands }) => commands?.(context) ?? [])) {
    const commands = added.commands.map((command) => ({ ...command, overrides: true }));
    const group = groups.find(({ name }) => name === added.name);
    if (group) group.commands.push(...commands);
    else groups.push({ ...added, commands });
  }
  const taken = new Set(groups.flatMap(({ commands }) => commands.flatMap(({ keys }) => keys)));
  groups[1].commands = typeCommands(context, taken);
  return groups.filter(({ commands }) => commands.length);
}

/** @type {(context: Context) => Command[]} */
function decideCommands({ review, decisions, served }) {
  /** @param {Focus} focus */
  const removable = ({ entity, hint }) => hint || (entity && (served || entity.status === "pending"));
  return [
    {
      id: "accept",
      keys: ["Enter"],
      label: _("Accept"),
      help: _("Accept the suggestion"),
      run: () => decisions.accept(),
    },
    {
      id: "reject",
      keys: ["X", "Delete", "Backspace"],
      label: _("Reject"),
      help: _("Reject the suggestion, or dismiss the hint"),
      when: () => removable(review.focus),
      run: () => decisions.reject(),
    },
  ];
}

/**
 * The first nine types have digits. Each also has its key from kb_shortcuts.conf, unless a command has that.
 * @type {(context: Context, taken: Set<string>) => Command[]}
 */
function typeCommands({ review, decisions, types }, taken) {
  const hotkeys = new Set(types.map(({ hotkey }) => hotkey?.toUpperCase()));
  return types.flatMap((type, index) => {
    const [hotkey, digit] = [type.hotkey?.toUpperCase(), String(index + 1)];
    const isFree = hotkey && /^\w$/.test(hotkey) && !taken.has(hotkey);
    const keys = present([isFree && hotkey, index < 9 && !hotkeys.has(digit) && digit]);
    const command = { id: `type-${type.name}`, keys, label: type.label, help: type.label, type };
    const when = () => review.focus.bounds || review.hinted;
    return keys.length ? { ...command, when, run: () => decisions.chooseType(type.name) } : [];
  });
}

/** @type {(context: Context) => Command[]} */
function moveCommands({ review }) {
  /** @type {(id: string, keys: string[], help: string, where: () => Focus) => Command} */
  const move = (id, keys, help, where) => {
    const run = () => {
      review.dropResize();
      review.focusOn(where());
    };
    return { id, keys, label: "", help, repeats: true, seldom: id.includes("-"), run };
  };
  const [back, forth] = review.text.rightToLeft ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"];
  return [
    move("previous", ["ArrowUp"], _("Previous suggestion"), () => review.neighbour(-1)),
    move("next", ["ArrowDown"], _("Next suggestion"), () => review.neighbour(1)),
    move("previous-word", [back], _("Previous word"), () => review.word(-1)),
    move("next-word", [forth], _("Next word, to mark a name that was missed"), () => review.word(1)),
    move("previous-verse", ["PageUp", "Shift+ArrowUp"], _("Previous verse or sentence"), () => review.verseStart(-1)),
    move("next-verse", ["PageDown", "Shift+ArrowDown"], _("Next verse or sentence"), () => review.verseStart(1)),
    {
      ...move("next-lookalike", ["H"], _("Next word that looks like a missed name"), () => review.nextLookalike()),
      when: () => review.lookalikes.length,
    },
  ];
}

/** @type {(context: Context) => Command[]} */
function resizeCommands({ review, decisions }) {
  /** @type {(edge: "start" | "end", direction: 1 | -1, keys: string[], label: string, help: string) => Command} */
  const resize = (edge, direction, keys, label, help) => {
    const id = `${edge}-${direction > 0 ? "later" : "earlier"}`;
    return {
      id,
      keys,
      label,
      help,
      repeats: true,
      when: () => review.focus.bounds,
      run: () => decisions.resize(edge, direction),
    };
  };
  const [back, forth] = review.text.rightToLeft ? ["Right", "Left"] : ["Left", "Right"];
  return present([
    resize("start", -1, ["S"], "+[", _("Add the word before")),
    resize("start", 1, ["D"], "[−", _("Leave out the first word")),
    resize("end", -1, ["F", `Shift+Arrow${back}`], "−]", _("Leave out the last word or suffix")),
    resize("end", 1, ["G", `Shift+Arrow${forth}`], "]+", _("Add the next word or suffix")),
    review.view.prefixes && {
      id: "prefix",
      keys: ["Q"],
      label: "a|B",
      help: _("Take the prefix off the name, or put it back"),
      when: () => review.focus.bounds,
      run: () => decisions.togglePrefix(),
    },
    {
      id: "letters",
      keys: ["Shift+W"],
      label: "a·b",
      help: _("Drag, grow and shrink by letter, instead of by word"),
      seldom: true,
      isOn: () => review.byLetter,
      run: () => (review.byLetter = !review.byLetter),
    },
    {
      id: "nest",
      keys: ["K"],
      label: "[[ ]]",
      help: _("Keep both: the next name may lie inside or around another, instead of replacing it"),
      seldom: true,
      isOn: () => review.nesting,
      run: () => decisions.toggleNesting(),
    },
  ]);
}

/** @type {(context: Context) => Command[]} */
function bulkCommands({ review, decisions, served }) {
  const inVerses = review.view.verses.some(({ source }) => source);
  const holdsBoth = inVerses && review.view.sourceText === null;
  return present([
    {
      id: "verse",
      keys: ["V"],
      label: inVerses ? _("Verse") : served ? _("Sentence") : _("Line"),
      help: _("Accept the whole verse or sentence"),
      when: () => review.verse,
      run: () => decisions.acceptVerse(),
    },
    {
      id: "all",
      keys: ["A"],
      label: _("All"),
      help: _("Accept all that is left in the document"),
      when: () => review.pending.length,
      wholeDocument: true,
      run: () =>
        (served || confirm(_("Accept all that is left? This cannot be undone here."))) && decisions.acceptAll(),
    },
    holdsBoth && {
      id: "both-sides",
      keys: ["Shift+A"],
      label: _("Both sides"),
      help: _("Accept all that is left, and the source names that have no counterpart"),
      when: () => review.pendingSources.length,
      wholeDocument: true,
      seldom: true,
      run: () => decisions.acceptAll({ bothSides: true }),
    },
  ]);
}

/** @type {(context: Context) => Command[]} */
function unsureAndUndoCommands({ review, decisions, types }) {
  const flagUnsure = () => {
    const { bounds } = review.focus;
    if (bounds) askNote(review.text.slice(bounds), (note) => decisions.flagUnsure(note, types[0].name));
  };
  return [
    {
      id: "unsure",
      keys: ["U"],
      label: _("Unsure…"),
      help: _("Unsure: leave a note for the lead"),
      when: () => review.focus.bounds && types.length,
      run: flagUnsure,
    },
    {
      id: "undo",
      keys: ["Z", "Ctrl+Z"],
      label: _("Undo"),
      help: _("Undo your last step"),
      run: () => decisions.undo(),
    },
    {
      id: "redo",
      keys: ["Y", "Shift+Z", "Ctrl+Y", "Ctrl+Shift+Z"],
      label: "↷",
      help: _("Redo the step that you have undone"),
      seldom: true,
      run: () => decisions.redo(),
    },
  ];
}

/** @type {(context: Context) => Command[]} */
function finishCommands({ review, decisions, served, outbox }) {
  const keys = ["Ctrl+Enter"];
  const { done, reviewable } = review.view.status;
  const when = () =>
    !outbox.waiting.some(({ path, step }) => path === review.path && ["done", "next", "reopen"].includes(step.kind));
  const finish = () => {
    if (review.resized) return decisions.say(resizeAdvice());
    const { pending } = review;
    if (pending.length) askLeftovers(pending.length, (leftovers) => decisions.finish(pending, leftovers));
    else decisions.finish([], null);
  };
  const onward = {
    id: "onward",
    keys,
    label: _("Next document"),
    help: _("Open the next document"),
    when,
    wholeDocument: true,
    run: () => decisions.leave(),
  };
  if (!served) return [{ ...onward, run: () => bratElement("next").click() }];
  if (done) {
    const run = () => decisions.reopen();
    return [{ id: "reopen", keys: ["R"], label: _("Reopen"), help: _("Reopen this document"), when, run }, onward];
  }
  const help = _("Done: every name is marked. Open the next document");
  return [reviewable ? { id: "done", keys, label: _("Done"), help, when, wholeDocument: true, run: finish } : onward];
}

/** @type {(context: Context, plugin: Plugin) => Command[]} */
function pageCommands({ review, navigation, served, sidecar }, plugin) {
  const help = () => showHelp(plugin.groups, sidecar && sidecar.guidelines(review.path));
  return present([
    {
      id: "view",
      keys: ["W"],
      label: navigation.reading ? "Brat" : _("Reading view"),
      help: _("Switch between the reading view and Brat's drawing"),
      run: () => plugin.toggleView(),
    },
    served && dashboardCommand(),
    { id: "help", keys: ["?", "F1"], label: _("Help"), help: _("These keys, and the guidelines"), run: help },
  ]);
}

function dashboardCommand() {
  const run = () => location.assign("./");
  return { id: "dashboard", keys: ["B"], label: _("Dashboard"), help: _("Back to the dashboard"), run };
}

/** @type {(plugin: Plugin) => Command[]} */
function failureCommands({ outbox, served }) {
  const signIn = {
    id: "sign-in",
    keys: ["I"],
    label: _("Sign in again"),
    help: _("Sign in again, in another tab"),
    when: () => outbox.failure?.kind === "signedOut",
    run: () => open("login"),
  };
  return [
    ...(served ? [signIn] : []),
    ...(served ? disputeCommands(outbox) : []),
    {
      id: "retry",
      keys: ["T"],
      label: _("Try again"),
      help: _("Try to save again"),
      when: () => outbox.failure || (outbox.refused.length && !outbox.disputed),
      run: () => outbox.retry(),
    },
    {
      id: "discard",
      keys: ["Shift+T"],
      label: _("Give up"),
      help: _("Give up the steps that were refused"),
      when: () => outbox.refused.length && !outbox.disputed,
      run: () => outbox.discard(),
    },
  ];
}

/** @type {(outbox: Plugin["outbox"]) => Command[]} */
function disputeCommands(outbox) {
  const when = () => outbox.disputed;
  return [
    {
      id: "mine",
      keys: ["Shift+K"],
      label: _("Keep mine"),
      help: _("Replace your colleague's decision with yours"),
      when,
      run: () => outbox.settleDispute("mine"),
    },
    {
      id: "theirs",
      keys: ["Shift+T"],
      label: _("Keep theirs"),
      help: _("Let your colleague's decision stand"),
      when,
      run: () => outbox.settleDispute("theirs"),
    },
  ];
}
