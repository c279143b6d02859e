// Validates a Play as POST /v1/score does. The checks run in the server's order, so that both
// report the same first error.

import { cleanName, nameErrorOf, nameKey } from "../../../api/onedie/phone/static/game/names.js";
import { sheetOf, VARIANTS } from "../../../api/onedie/phone/static/game/rules.js";

const MAX_THROWS = 1000;
const GUESSES = ["higher", "lower"];
const DEFAULT_HOUSE_RULES = {
  rolls_per_player: 10,
  first_seat: 0,
  match: "any",
  target_scoring: "any_roll",
};
const ONLY_IN_A_ROW = "index kind seat points scorer total uses source explanation".split(" ");
const NAME_ERRORS = {
  name_too_long: "A name has at most 40 characters.",
  name_control: "A name may not hold control characters.",
  name_blank: "A name needs at least one visible character.",
};

export class InputError extends Error {
  constructor(pointer, detail) {
    super(pointer ? `${pointer}: ${detail}` : detail);
    Object.assign(this, { name: "InputError", code: "invalid_request", pointer, detail });
  }
}

function demand(holds, pointer, detail) {
  if (!holds) throw new InputError(pointer, detail);
}

const isObject = (given) => typeof given === "object" && given !== null && !Array.isArray(given);

// Each reader takes a value and its JSON Pointer, and returns the value or throws InputError.
const wholeNumber = (least, most) => (given, at) => {
  const fits = Number.isInteger(given) && given >= least && given <= most;
  demand(fits, at, `This must be a whole number from ${least} to ${most}.`);
  return given;
};

const oneOf = (choices) => (given, at) => {
  demand(choices.includes(given), at, `Use one of ${choices.join(", ")}.`);
  return given;
};

const listOf = (read, least, most) => (given, at) => {
  const fits = Array.isArray(given) && given.length >= least && given.length <= most;
  demand(fits, at, `This must be a list of ${least} to ${most} entries.`);
  return Array.from(given, (each, n) => read(each, `${at}/${n}`));
};

/**
 * Returns a function that validates an object. `readers` maps each field's name to the function
 * that validates it. A field that is null counts as absent.
 */
const objectOf =
  (readers, { needs, passesOver = [] } = {}) =>
  (given, at) => {
    demand(isObject(given), at, "This must be an object.");
    const isUnknown = (name) => !Object.hasOwn(readers, name) && !passesOver.includes(name);
    const unknown = Object.keys(given).filter(
      (name) => given[name] !== undefined && isUnknown(name),
    );
    // If the required field is only misspelt, report the unknown field and not the missing one.
    const isOnlyMisspelt = needs && unknown.some((name) => isClose(needs, name.toLowerCase()));
    demand(
      !needs || isOnlyMisspelt || (given[needs] ?? null) !== null,
      `${at}/${needs}`,
      `${needs} is required.`,
    );
    const present = Object.keys(readers).filter((name) => (given[name] ?? null) !== null);
    const found = present.map((name) => [name, readers[name](given[name], `${at}/${name}`)]);
    const step = unknown[0]?.replaceAll("~", "~0").replaceAll("/", "~1");
    demand(
      !unknown.length,
      `${at}/${step}`,
      `Unknown field. The fields are ${Object.keys(readers).join(", ")}.`,
    );
    return Object.fromEntries(found);
  };

const isClose = (word, typed) =>
  (2 * lettersShared(word, typed.slice(0, 40))) / (word.length + typed.slice(0, 40).length) >= 0.65;

/**
 * Counts the letters that two words share, as Python's difflib does. It takes their longest common
 * run, and then recurses on each side of it.
 */
function lettersShared(one, other) {
  for (let length = one.length; length > 0; length--) {
    for (let start = 0; start + length <= one.length; start++) {
      const at = other.indexOf(one.slice(start, start + length));
      if (at < 0) continue;
      const before = lettersShared(one.slice(0, start), other.slice(0, at));
      return before + length + lettersShared(one.slice(start + length), other.slice(at + length));
    }
  }
  return 0;
}

function readName(given, at) {
  demand(typeof given === "string" && !/\p{Cs}/u.test(given), at, "This must be a string.");
  const name = cleanName(given);
  demand(!nameErrorOf(name), at, NAME_ERRORS[nameErrorOf(name)]);
  return name;
}

const face = wholeNumber(1, 6);
const rollWithGuess = objectOf(
  { value: face, guess: oneOf(GUESSES) },
  { needs: "value", passesOver: ONLY_IN_A_ROW },
);
const readPlay = objectOf(
  {
    variant: oneOf(Object.keys(VARIANTS)),
    players: listOf(readName, 1, 4),
    targets: listOf(wholeNumber(2, 12), 1, 4),
    house_rules: objectOf({
      rolls_per_player: wholeNumber(2, 100),
      first_seat: wholeNumber(0, 3),
      match: oneOf(["any", "all"]),
      target_scoring: oneOf(["any_roll", "own_roll"]),
    }),
    rolls: listOf(
      (given, at) => (isObject(given) ? rollWithGuess(given, at) : { value: face(given, at) }),
      0,
      MAX_THROWS,
    ),
    standing_guess: oneOf(GUESSES),
  },
  { needs: "variant" },
);

function checkSetup({ variant, players, targets, house_rules }) {
  const { needsTargets, houseRule } = VARIANTS[variant];
  const demandDifferent = (items, field, detail) => {
    for (const [n, item] of items.entries())
      demand(items.indexOf(item) === n, `/${field}/${n}`, detail);
  };
  demandDifferent(players.map(nameKey), "players", "Another player has this name.");
  const wanted = needsTargets ? players.length : 0;
  demand((targets?.length ?? 0) === wanted, "/targets", `${variant} takes ${wanted} targets here.`);
  demandDifferent(targets ?? [], "targets", "Another player has this target.");
  demand(
    house_rules.first_seat < players.length,
    "/house_rules/first_seat",
    "No player has this seat.",
  );
  for (const rule of ["match", "target_scoring"]) {
    const applies = rule === houseRule || house_rules[rule] === DEFAULT_HOUSE_RULES[rule];
    demand(applies, `/house_rules/${rule}`, `This house rule does not belong to ${variant}.`);
  }
}

function checkThrows(game) {
  const { rolls, next } = sheetOf({ ...game, announced: null });
  for (const { index, kind, guess } of rolls) {
    const given = game.throws[index].guess;
    const at = `/rolls/${index}`;
    if (kind === "opening" || !VARIANTS[game.variant].needsGuess) {
      demand(!given, `${at}/guess`, "This roll takes no guess. Leave it out.");
    } else {
      demand(!given || given === guess, `${at}/guess`, `The guess "${guess}" stands after a tie.`);
      demand(guess, at, 'This roll needs a guess: "higher" or "lower".');
    }
  }
  const finish = `The game is finished after ${rolls.length} rolls.`;
  demand(rolls.length === game.throws.length, `/rolls/${rolls.length}`, finish);
  demand(!game.announced || next?.needs_guess, "/standing_guess", "The next roll takes no guess.");
}

/** Validates a Play, and returns it in the form that `sheetOf` takes. Throws InputError. */
export function gameOf(play) {
  const { variant, players, targets, house_rules, rolls, standing_guess } = readPlay(play, "");
  const game = {
    variant,
    players: players ?? ["Player 1"],
    targets: targets ?? null,
    house_rules: { ...DEFAULT_HOUSE_RULES, ...house_rules },
    throws: (rolls ?? []).map(({ value, guess = null }) => ({ value, guess, source: "client" })),
    announced: standing_guess ?? null,
  };
  checkSetup(game);
  checkThrows(game);
  return game;
}
