// Reads the keyboard.

/**
 * A key with its modifiers, as in `Ctrl+Shift+z`, `ArrowLeft` or `{`.
 * @param {KeyboardEvent} event
 */
export function chordOf(event) {
  const isSign = /^[^\p{L}]$/u.test(event.key); // which may take Shift or AltGr to type
  const isAltGr = isSign && event.altKey;
  const modifiers = [
    (event.ctrlKey || event.metaKey) && !isAltGr && "Ctrl",
    event.altKey && !isSign && "Alt",
    event.shiftKey && !isSign && "Shift",
  ];
  return [...modifiers.filter(Boolean), event.key.length === 1 ? event.key.toLowerCase() : event.key].join("+");
}

/**
 * Runs the key's action, wherever the focus is, unless the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 * @param {Record<string, () => unknown>} actions by chord
 */
export function handleKey(event, actions) {
  const chord = chordOf(event);
  if (!Object.hasOwn(actions, chord) || isTheControls(event.target, chord)) return;
  if (chord !== "Escape") event.preventDefault();
  actions[chord]();
}

/** @type {(target: EventTarget | null, chord: string) => boolean} */
function isTheControls(target, chord) {
  if (!(target instanceof Element) || chord === "Ctrl+s") return false;
  if (target.matches("input[type=checkbox]")) return chord === " ";
  if (target.matches("select, input[type=range]"))
    return /Arrow|Page|Home|End|Enter/.test(chord) || (target.matches("select") && /^\p{L}$/u.test(chord));
  return target.matches("input, textarea") || (chord === "Enter" && target.matches("button, a, summary"));
}
