// The rules of the ten games. `sheetOf` scores a game. This is the twin of the server's rules/, and
// a test compares the two.

/**
 * @typedef {{column: number[], previous: number, value: number, guess: Guess | null,
 *   seat: number, setup: Setup}} Turn `column` has the values of all the earlier throws, except
 *   ties and those that are crossed off.
 * @typedef {{reason: string, points?: number, uses?: number[], scorer?: number}} Score
 * @typedef {{score: (turn: Turn) => Score, needsGuess?: boolean, needsTargets?: boolean,
 *   crossesOff?: boolean, houseRule?: "match" | "target_scoring"}} Variant
 */

const MISS = { reason: "miss" };
const hit = (/** @type {number[]} */ uses, reason = "hit", points = 1) => ({
  reason,
  points,
  uses,
});

/** @type {(pairs: (previous: number, value: number) => boolean) => Variant} */
const pairVariant = (pairs) => ({
  score: ({ previous, value }) => (pairs(previous, value) ? hit([previous]) : MISS),
});

/** @type {(turn: Turn) => Score} */
function scoreGuess({ previous, value, guess }) {
  const outcome = value > previous ? "higher" : "lower";
  return guess === outcome ? hit([previous], outcome) : { reason: `not_${guess}` };
}

/** @type {Record<string, Variant>} */
export const VARIANTS = {
  match: pairVariant((previous, value) => value === previous),
  no_match: pairVariant((previous, value) => value !== previous),
  match_any: {
    houseRule: "match",
    score({ column, value, setup }) {
      if (setup.house_rules.match === "any") return column.includes(value) ? hit([value]) : MISS;
      return column.every((n) => n === value) ? hit([...column], "all") : { reason: "not_all" };
    },
  },
  within_one: pairVariant((previous, value) => Math.abs(value - previous) <= 1),
  higher_lower: { needsGuess: true, score: scoreGuess },
  long_shot: {
    needsGuess: true,
    score(turn) {
      const score = scoreGuess(turn);
      const isAgainstTheOdds = (turn.guess === "higher" ? [4, 5] : [2, 3]).includes(turn.previous);
      return score.points && isAgainstTheOdds
        ? hit([turn.previous], `bold_${turn.guess}`, 2)
        : score;
    },
  },
  sevens: pairVariant((previous, value) => previous + value === 7),
  cross_off: {
    crossesOff: true,
    score: ({ column, value }) => (column.includes(7 - value) ? hit([7 - value]) : MISS),
  },
  target_sum: {
    needsTargets: true,
    houseRule: "target_scoring",
    score({ previous, value, seat, setup }) {
      const owner = setup.targets?.indexOf(previous + value) ?? -1;
      if (owner < 0) return MISS;
      const isOwnOnly = setup.house_rules.target_scoring === "own_roll";
      return isOwnOnly && owner !== seat
        ? { reason: "not_own" }
        : { ...hit([previous]), scorer: owner };
    },
  },
  runs: {
    score({ column, value }) {
      for (let length = Math.min(6, column.length + 1); length >= 3; length--) {
        const last = [...column.slice(1 - length), value];
        const span = Math.max(...last) - Math.min(...last) + 1;
        if (new Set(last).size === length && span === length) {
          return hit(last.slice(0, -1), "hit", length);
        }
      }
      return MISS;
    },
  },
};

/**
 * Returns the game's score sheet. Any throws after the finish get no row.
 * @param {Setup & {throws: Throw[], announced: Guess | null, ended?: boolean}} game
 * @returns {Sheet}
 */
export function sheetOf(game) {
  const variant = VARIANTS[game.variant];
  const players = game.players.map((name, seat) => {
    const target = game.targets?.[seat] ?? null;
    return { seat, name, target, score: 0, rolls_left: game.house_rules.rolls_per_player };
  });
  const openingSeat = players.length === 1 ? 0 : null;
  const isFinished = () => players.every((player) => !player.rolls_left);
  /** @type {Row[]} */
  const rolls = [];
  let seat = game.house_rules.first_seat;
  /** @type {Guess | null} */
  let standing = null;

  for (const thrown of game.throws) {
    if (isFinished()) break;
    const previous = rolls.at(-1)?.value ?? null;
    const isTie = variant.needsGuess && thrown.value === previous;
    /** @type {Row["kind"]} */
    let kind = isTie ? "tie" : "turn";
    if (previous === null) kind = "opening";
    /** @type {Row} */
    const row = {
      ...thrown,
      ...{ index: rolls.length, kind, previous, reason: kind, crossed: false },
      ...{ points: 0, scorer: null, total: null, uses: [] },
      seat: kind === "opening" ? openingSeat : seat,
      guess: kind === "opening" ? null : (standing ?? thrown.guess),
    };
    if (kind === "turn") {
      scoreTurn(row, rolls, game, players);
      seat = (seat + 1) % players.length;
    }
    if (row.seat !== null && !isTie) players[row.seat].rolls_left--;
    standing = isTie ? row.guess : null;
    rolls.push(row);
  }

  if (game.ended) return { rolls, players, next: null, winners: [] };
  if (isFinished()) {
    const top = Math.max(...players.map((player) => player.score));
    const winners = players.filter((player) => player.score === top).map((player) => player.seat);
    return { rolls, players, next: null, winners };
  }
  const previous = rolls.at(-1)?.value ?? null;
  standing ??= game.announced;
  /** @type {Next} */
  const next = {
    kind: previous === null ? "opening" : "turn",
    seat: previous === null ? openingSeat : seat,
    previous,
    needs_guess: Boolean(variant.needsGuess) && previous !== null && !standing,
    standing_guess: standing,
  };
  return { rolls, players, next, winners: [] };
}

/**
 * Scores a turn's row, and updates the row, the players' scores and any crossed-off rows in place.
 * @type {(row: Row, earlier: Row[], setup: Setup, players: Player[]) => void}
 */
function scoreTurn(row, earlier, setup, players) {
  const variant = VARIANTS[setup.variant];
  const free = earlier.filter((other) => other.kind !== "tie" && !other.crossed);
  const seat = Number(row.seat);
  const previous = Number(row.previous);
  const column = free.map((other) => other.value);
  const score = variant.score({
    column,
    previous,
    value: row.value,
    guess: row.guess,
    seat,
    setup,
  });
  row.reason = score.reason;
  if (!score.points) return;
  row.points = score.points;
  row.scorer = score.scorer ?? seat;
  players[row.scorer].score += score.points;
  row.total = players[row.scorer].score;
  // The score lists the values of the throws that it used, but the row needs their indexes. So for
  // each value, pick the latest earlier throw with that value that is not picked yet.
  for (const value of score.uses ?? []) {
    const [used] = free.splice(column.lastIndexOf(value), 1);
    column.splice(column.lastIndexOf(value), 1);
    row.uses.push(used.index);
    if (variant.crossesOff) used.crossed = row.crossed = true;
  }
  row.uses.sort((a, b) => a - b);
}

/**
 * Returns the scores and whose turn it is, as a text. If it differs from the game's `check` from
 * the server, this script's rules are out of date.
 * @param {Sheet} sheet
 */
export function checksumOf(sheet) {
  const scores = sheet.players.map((player) => player.score).join(" ");
  return `${scores}/${sheet.next ? (sheet.next.seat ?? "") : "over"}`;
}
