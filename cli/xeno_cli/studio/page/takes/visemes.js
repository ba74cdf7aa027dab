/**
 * The sounds that each viseme stands for, and the key that gives it.
 * @type {Record<string, { sounds: string, key: string }>}
 */
export const VISEMES = {
  sil: { sounds: "rest", key: "x" },
  PP: { sounds: "p b m", key: "p" },
  FF: { sounds: "f v", key: "f" },
  TH: { sounds: "th", key: "t" },
  DD: { sounds: "t d", key: "d" },
  kk: { sounds: "k g", key: "k" },
  CH: { sounds: "ch j sh", key: "c" },
  SS: { sounds: "s z", key: "s" },
  nn: { sounds: "n l", key: "n" },
  RR: { sounds: "r", key: "w" },
  aa: { sounds: "father", key: "a" },
  E: { sounds: "bed", key: "e" },
  ih: { sounds: "sit, see", key: "i" },
  oh: { sounds: "go", key: "o" },
  ou: { sounds: "too, w", key: "u" },
};

/**
 * A viseme has one colour, in every take and every rig: on its blocks, on its button, and on the curves that it moves.
 * @param {string} viseme
 */
export const colourOf = (viseme) => ({ "--colour": `var(--viseme-${viseme})` });
