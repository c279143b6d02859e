// Validates names, and decides when two are the same. This is the twin of rules/names.py.

const LONGEST = 40;
const CONTROL = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/u;
const OUTER_SPACE = /^\p{White_Space}+|\p{White_Space}+$/gu;
// Matches the characters that draw nothing: format marks, fillers, variation selectors and the
// blank Braille cell.
const UNSEEN =
  /[\p{Cf}\u115f\u1160\u2800\u3164\uffa0]|\u034f|\u17b4|\u17b5|[\u180b-\u180f]|[\ufe00-\ufe0f]|[\u{e0000}-\u{e0fff}]/gu;

export const trimmed = (/** @type {string} */ text) => text.replace(OUTER_SPACE, "");

export const cleanName = (/** @type {string} */ name) => trimmed(name).normalize();

/** Returns the server's code for what is wrong with a cleaned name, or null if it is valid. */
export function nameErrorOf(/** @type {string} */ name) {
  if ([...name].length > LONGEST) return "name_too_long";
  if (CONTROL.test(name)) return "name_control";
  return /[^\p{M}\p{Z}]/u.test(name.replace(UNSEEN, "")) ? null : "name_blank";
}

// Imitates Python's casefold, which JavaScript lacks. Going through upper case turns ß into ss. It
// would also turn the dotless ı into i, so that letter is left alone.
const folded = (/** @type {string} */ letter) =>
  letter === "ı" ? letter : letter.toLowerCase().toUpperCase().toLowerCase();

/** Returns a key for comparing names, which ignores case, extra spaces and invisible marks. */
export function nameKey(/** @type {string} */ name) {
  const letters = [...name.replace(UNSEEN, "").normalize("NFD")].map(folded);
  return trimmed(
    letters
      .join("")
      .normalize("NFD")
      .replace(/\p{White_Space}+/gu, " "),
  );
}

/**
 * Returns a looser key than `nameKey`. It also treats full-width letters as ordinary ones, and all
 * kinds of apostrophe or dash as the same.
 */
export const looseNameKey = (/** @type {string} */ name) =>
  nameKey(name.replace(/[\uff00-\uffef]+/g, (run) => run.normalize("NFKC")))
    .replace(/[`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201b\u2032]/g, "'")
    .replace(/[\u058a\u05be\u2010-\u2015\u2212\u2e3a\u2e3b\ufe58\ufe63]/g, "-");
