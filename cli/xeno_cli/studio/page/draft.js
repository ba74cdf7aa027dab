"use strict";
// What has been done to a take and not yet saved, with undo and redo. The server works out each edit.

/** `take` is the take as it was loaded, and `changed` is called after each step. */
function makeDraft(id, take, changed) {
  let steps = [take.state], at = 0, saved = take.state, lastGesture = null, queue = Promise.resolve(), newest = null;
  const state = () => steps[at];

  /** In the order asked, so that quick keys all count. */
  function inTurn(work) {
    queue = queue.then(work).then(changed).catch((error) => status(error.message, true));
    return queue;
  }

  return {
    id, take, state, inTurn,
    isChanged: () => JSON.stringify(state()) !== JSON.stringify(saved),
    canUndo: () => at > 0,
    canRedo: () => at < steps.length - 1,
    undo: () => inTurn(() => { at = Math.max(0, at - 1); }),
    redo: () => inTurn(() => { at = Math.min(steps.length - 1, at + 1); }),

    /** `next` makes a state from a state. All the moves of one `gesture` start from the same one, and are one step. */
    change(next, gesture = null) {
      newest = next;
      return inTurn(async () => {
        if (gesture && newest !== next && gesture === lastGesture) return;
        const from = gesture && gesture === lastGesture ? at - 1 : at, made = await next(steps[from]);
        if (!made || (from === at && JSON.stringify(made) === JSON.stringify(state()))) return;
        steps = [...steps.slice(0, from + 1), made];
        at = from + 1;
        lastGesture = gesture;
      });
    },

    /** After the take was written. `next` is a further step. The earlier ones stay, if their times still mean what they did. */
    rebase(loaded, next) {
      const isSameCut = loaded.duration === this.take.duration && loaded.picture.start === this.take.picture.start;
      if (!isSameCut) steps = [loaded.state];
      else steps = next ? [...steps.slice(0, at + 1), next] : steps.with(at, loaded.state);
      at = isSameCut && !next ? at : steps.length - 1;
      saved = loaded.state;
      lastGesture = null;
      this.take = loaded;
    },
  };
}
