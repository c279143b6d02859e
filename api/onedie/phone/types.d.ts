// The types that the pages' scripts share. Only tsc reads this file.

type Guess = "higher" | "lower";
/** Which key this phone has: the key of the seat with this number, the host key, or none. */
type Role = number | "host" | null;

interface Throw {
  value: number;
  guess: Guess | null;
  source: "client" | "server" | "computer";
  /** True if the server has not confirmed this throw yet. */
  waiting?: boolean;
}

interface HouseRules {
  rolls_per_player: number;
  first_seat: number;
  match: string;
  target_scoring: string;
}

interface Setup {
  variant: string;
  players: string[];
  targets: number[] | null;
  house_rules: HouseRules;
  dice: string;
  computer_seats: number[];
  /**
   * For each seat, the number that identifies its person within the series. If a seat has no entry,
   * its index is used. Release 1.2.0 stored null for a newcomer.
   */
  numbers?: (number | null)[];
}

/** The set-up form's fields, by name. */
type Form = Record<string, string>;

interface Person {
  number: number;
  name: string;
  /**
   * True if an app has given the person an id. A typed name then matches this person only if they
   * played in the previous game.
   */
  hasId?: boolean;
  /** In a tally, true if the computer played this person's seat. */
  isComputer?: boolean;
}

/** A corrected name for a seat of the previous game. */
interface Correction {
  seat: number;
  name: string;
  /** The old name, by which the server finds the person if they sit elsewhere by then. */
  was?: string;
}

/** A correction, insertion or removal that Undo can take back. */
interface PastEdit {
  start: number;
  removed: Throw[];
  added: number;
  /** How many throws the game had afterwards. */
  length: number;
  is_insertion?: boolean;
}

/** A game as phone/api/state.py sends it, with its throws decoded. */
interface Game extends Setup {
  id: string;
  version: number;
  stamp: string;
  throws: Throw[];
  announced: Guess | null;
  /** Who logged the opening roll. */
  opener: Role | "app";
  edits: PastEdit[];
  ended: boolean;
  ended_by: Role | "app";
  finished_at?: number | null;
  is_rematch?: boolean;
  rematch_id: string | null;
  /** For each seat, the id of the phone that enters its rolls, or null. */
  phones?: (string | null)[];
  /**
   * The server's checksum of the scores, or null once a waiting tap is applied. If the script's own
   * checksum differs, the script is out of date.
   */
  check: string | null;
  /**
   * A fingerprint that changes whenever the game's people or keys do.
   */
  keys?: string;
  /** True if a waiting tap has asked the server to roll. */
  rolling?: boolean;
}

interface Row extends Throw {
  index: number;
  kind: "opening" | "turn" | "tie";
  seat: number | null;
  previous: number | null;
  reason: string;
  points: number;
  scorer: number | null;
  total: number | null;
  uses: number[];
  crossed: boolean;
}

interface Next {
  kind: "opening" | "turn";
  seat: number | null;
  previous: number | null;
  needs_guess: boolean;
  standing_guess: Guess | null;
}

interface Player {
  seat: number;
  name: string;
  target: number | null;
  score: number;
  rolls_left: number;
}

interface Sheet {
  rolls: Row[];
  players: Player[];
  next: Next | null;
  winners: number[];
}

/** What a player pressed. A roll without a value is "Roll for me". */
type Press =
  | { kind: "roll"; value: number | null }
  | { kind: "guess"; guess: Guess }
  | { kind: "undo" }
  | { kind: "end" }
  | { kind: "correct"; index: number; value?: number; guess?: Guess };

/** A roll or a guess that was pressed when the phone could not accept it. */
interface Rejection {
  press: Press;
  /** The throws that were on screen then. */
  throws: Throw[];
  /** True if it was the same face as the last throw, which this phone had just logged. */
  isDoubleTap: boolean;
  /** True if the phone was waiting for another phone's roll. */
  wasOutOfTurn: boolean;
}

type RollClaim = {
  kind: "roll";
  index: number;
  seat: number | null;
  value: number | null;
  guess: Guess | null;
};

/** A press as a statement about the throw at `index`, such as "throw 7, by seat 2, was a 4". */
type Claim =
  | RollClaim
  | { kind: "guess"; index: number; guess: Guess }
  | { kind: "undo_roll"; index: number; value: number | null }
  | { kind: "undo_guess"; index: number }
  | { kind: "undo_edit"; index: number; after: string }
  | { kind: "end"; index: number }
  | { kind: "undo_end"; index: number }
  | { kind: "correct"; index: number; was: Throw; value: number; guess: Guess | null }
  | { kind: "insert"; index: number; before: string; throws: Throw[] };

/**
 * A button press that is waiting to be sent. `id` is its idempotency key, and `at` is the time of
 * the press. `seen` is the version of the game that it was last checked against.
 */
type Tap = Claim & { id: string; seen: number; at?: number };

/**
 * A write that took back or replaced rolls. From the index `start`, it replaced `removed` throws
 * with `added` new ones.
 */
interface UndoOrRewrite {
  version: number;
  start: number;
  removed: number;
  added: number;
  action: string;
}

/**
 * Tells the player of taps that were dropped: duplicates of another phone's, or a guess that came
 * too late.
 */
interface Note {
  id: string;
  claims: Claim[];
  /**
   * How many throws the sheet had when the note was made. That is where the dropped throws go, if
   * the player says that they were not duplicates.
   */
  index: number;
  /** For a note that is about the whole game and has no claims, the key of its text. */
  notice?: string;
}

interface Refusal {
  code: string;
  /** A finer reason than `code`, such as "group_closed". */
  cause?: string;
  why: string;
}

/** One possible answer to a question. */
interface Choice {
  /** The game's queue after the choice. It is missing if the choice starts or stops a game. */
  queue?: Queue;
  /** The game as the sheet will show it afterwards, if that is known. */
  game?: Game;
  /** How many rolls the choice throws away. */
  discards?: number;
}

/** What the server needs in order to create a game that was started on this phone. */
type Origin =
  | { kind: "new"; secret: string; play: object; group?: string; always?: boolean }
  | {
      kind: "rematch";
      after: string;
      changesTable?: boolean;
      always?: boolean;
      corrected?: Correction[];
      /** The game whose seats `corrected` speaks of, if that is not the game `after`. */
      correctedIn?: string;
      /** True if the player has chosen to wait until the game `after` is over. */
      waits?: boolean;
    };

/** Everything that this phone has done in one game that the server has not yet confirmed. */
interface Queue {
  taps: Tap[];
  /**
   * The version and the stamp that the first tap is sent with. The server writes that tap only if
   * the game still has this stamp.
   */
  base: { version: number; stamp: string };
  notes: Note[];
  /**
   * Set if the server has answered that `base` is stale, and the player must resolve a conflict.
   */
  question?: { stamp: string; undosAndRewrites: UndoOrRewrite[] };
  refusal?: Refusal;
  origin?: Origin;
}

type Wins = Person & { wins: number };

/**
 * The total wins in a series. The current game's players come first, in seat order, and are
 * followed by the others who have finished a game in it.
 */
interface Standing {
  games: number;
  wins: Wins[];
}

/**
 * The win counts for one or more games. `wins[i]` belongs to `people[i]`, and `games` is how many
 * of the games were finished.
 */
interface Tally {
  people: Person[];
  games: number;
  wins: number[];
}
type Recent = Tally & { id: string; version: number } & Partial<Setup>;

/**
 * The record of wins in a series, as the server sends it. `recent` has a tally for each of the
 * latest games, and `earlier` has the sum of all the older ones.
 */
interface Ledger {
  recent: Recent[];
  earlier: Tally[];
}

/**
 * A phone's stored record of one game: its last confirmed state, and this phone's role in it. Its
 * waiting taps are stored separately, in a Queue. Release 1.1.0 stored few of the optional fields.
 */
interface Saved {
  game: Game;
  role: Role;
  /**
   * Identifies the cookie that has this phone's key. It is the series' id, or for a group's key
   * "group_" followed by the group's id.
   */
  series: string | null;
  /**
   * The players' wins in the series' other games. Release 1.1.0 stored this instead of a ledger.
   */
  standing?: Omit<Tally, "people">;
  savedAt: number;
  /** How far this phone's clock is ahead of the server's, in milliseconds. */
  clockAhead?: number;
  /** True if the game's group is closed, and this phone has only a host or seat key to the game. */
  isShutOut?: boolean;
  /**
   * If the game's group is closed, when the hour for playing its games out ends. It is in
   * milliseconds since 1970, by the server's clock.
   */
  playEndsAt?: number | null;
  playedAt?: number;
  ledger?: Ledger | null;
  /** This phone's id, as it appears in the game's `phones`. */
  phone?: string | null;
  group?: string;
  /**
   * The fingerprint in `Game.keys` when this phone last got its role. If the game's fingerprint
   * differs from it, the role may be out of date.
   */
  keys?: string;
  /**
   * Why a phone that expects to play has no role. "lost": the browser has no cookie with the key.
   * "key": the key has been revoked. "seat": the key's player is not in this game.
   */
  lacks?: string | null;
  /**
   * The game's version when another phone last changed its rolls, guess or ending. It is cleared
   * when this phone makes its next tap.
   */
  remoteVersion?: number;
}

/** A series that the set-up form can carry on. */
interface Table {
  /** Its newest game. */
  last: Saved;
  /**
   * The game whose players the form begins with. If `last` was played alone, this may be an earlier
   * game that had company.
   */
  named: Saved;
}

/** The part of the localStorage interface that the store uses. */
interface KeyValues {
  length: number;
  key(index: number): string | null;
  getItem(name: string): string | null;
  setItem(name: string, value: string): void;
  removeItem(name: string): void;
}

// biome-ignore lint/suspicious/noExplicitAny: JSON from the server, and the wording's tables
type Json = any;
