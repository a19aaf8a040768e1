// The annotator's undo and redo stacks: the server's, with the steps that it has not seen yet on top.

/**
 * @import { Outbox } from "../saving/outbox.js"
 * @import { Effect, Focus, Stacked } from "./review.js"
 */

export class Stack {
  /** @type {{undoable: Stacked[], redoable: Stacked[]}} what the server last said */
  saved = { undoable: [], redoable: [] };
  /** @type {Map<string, {path: string, effect: Effect, focus: Focus}>} this page's steps, to show their undo at once */
  taken = new Map();

  /** @param {Outbox} outbox */
  constructor(outbox) {
    this.outbox = outbox;
  }

  /** @returns {{undo?: Stacked, redo?: Stacked}} the step that each would act on */
  get top() {
    let { undoable, redoable } = this.saved;
    const latest = [...this.taken.keys()].at(-1);
    const refused = this.outbox.refused.filter(({ step }) => step.id === latest);
    for (const { step } of [...this.outbox.waiting, ...refused]) {
      if (["next", "reopen"].includes(step.kind)) continue;
      const id = step.undoes || step.id;
      const moved = [...undoable, ...redoable].find((each) => each.step === id) ?? { step: id };
      [undoable, redoable] = [undoable, redoable].map((stack) => stack.filter((each) => each !== moved));
      if (step.kind === "undo") redoable = [moved, ...redoable];
      else [undoable, redoable] = [[moved, ...undoable], step.kind === "redo" ? redoable : []];
    }
    return { undo: undoable[0], redo: redoable[0] };
  }
}
