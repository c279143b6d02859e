// Converts between the names in the code and their spelling in localStorage and in requests.
//
// Phones hold games and taps that earlier releases stored, and a page that was open during an
// upgrade goes on talking to the new server. So these four spellings cannot change:
//
//   in the code        stored and sent
//   edits              mends
//   "undo_edit"        "undo_mend"
//   remoteVersion      foreign
//   undosAndRewrites   cuts

/** Returns a tap's kind as it is stored and sent. */
export const storedKind = (/** @type {string} */ kind) =>
  kind === "undo_edit" ? "undo_mend" : kind;

const kindInCode = (/** @type {string} */ kind) => (kind === "undo_mend" ? "undo_edit" : kind);

/**
 * Converts a game from storage or from the server, by renaming its field `mends` to `edits`.
 * @type {(game: Json) => Json}
 */
export const readGame = ({ mends, ...game }) => ({ ...game, edits: mends });

/**
 * Returns the undos and rewrites in a stored question or in the server's "stale" answer.
 * @type {(holder: Json) => UndoOrRewrite[]}
 */
export const readUndosAndRewrites = (holder) => holder.cuts;

/**
 * Converts a record from localStorage to a Saved, by renaming the fields `mends` and `foreign`.
 * @type {(stored: Json) => Saved}
 */
export function readSaved({ game, foreign, ...saved }) {
  return { ...saved, game: readGame(game), remoteVersion: foreign };
}

/**
 * Converts a Saved to its form in localStorage. It is the reverse of `readSaved`.
 * @type {(saved: Saved) => object}
 */
export function storedSaved({ game: { edits, ...game }, remoteVersion, ...saved }) {
  return { ...saved, game: { ...game, mends: edits }, foreign: remoteVersion };
}

/**
 * Converts a queue from localStorage, by renaming "undo_mend" and `cuts` to the names in the code.
 * @type {(stored: Json) => Queue}
 */
export function readQueue(stored) {
  const queue = withKinds(stored, kindInCode);
  // Up to release 2.0.0, a game that met another phone's rematch was stored as refused. Without the
  // refusal it is sent again, and rematches.js finds it a place.
  if (queue.refusal?.code === "other_rematch") queue.refusal = undefined;
  if (!stored.question) return queue;
  const { stamp } = stored.question;
  return { ...queue, question: { stamp, undosAndRewrites: readUndosAndRewrites(stored.question) } };
}

/**
 * Returns what to store for a queue.
 * @type {(queue: Queue) => object}
 */
export function storedQueue(queue) {
  const stored = withKinds(queue, storedKind);
  if (!queue.question) return stored;
  const { stamp, undosAndRewrites } = queue.question;
  return { ...stored, question: { stamp, cuts: undosAndRewrites } };
}

/**
 * Returns the queue with `spell` applied to the kind of each tap, also to those in its notes.
 * @type {(queue: Json, spell: (kind: string) => string) => Json}
 */
function withKinds(queue, spell) {
  const respell = (/** @type {Json[]} */ claims) =>
    claims.map((claim) => ({ ...claim, kind: spell(claim.kind) }));
  const notes = queue.notes.map((/** @type {Note} */ note) => ({
    ...note,
    claims: respell(note.claims),
  }));
  return { ...queue, taps: respell(queue.taps), notes };
}
