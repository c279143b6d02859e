// The types that the pages' scripts share. Only tsc reads this file.

type Guess = "higher" | "lower";
/** Whose key this phone has: a seat's number or the host's. With null it can only watch. */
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
   * Each seat's person number. A seat past its end has its index. Release 1.2.0 stored null for a
   * newcomer.
   */
  numbers?: (number | null)[];
}

/** The set-up form's fields, by name. */
type Form = Record<string, string>;

interface Person {
  number: number;
  name: string;
  /**
   * True if an app has given the person an id. A name alone then matches them only in the last
   * game.
   */
  hasId?: boolean;
  /** In a tally, true if the computer played this person's seat. */
  isComputer?: boolean;
}

/** A corrected name for a seat of the previous game. */
interface Correction {
  seat: number;
  name: string;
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
  /** For each seat, the id of the phone that logs its person, or null. */
  phones?: (string | null)[];
  /**
   * The server's `checksumOf` the sheet, by which a script notices that its rules are out of date.
   */
  check: string | null;
  /** A fingerprint that changes when the series' keys do, or when people change seats. */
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

/** A queued claim. `id` is its idempotency key, `seen` the version on screen, and `at` its time. */
type Tap = Claim & { id: string; seen: number; at?: number };

/** An undo or a rewrite that another phone or an app made. */
interface UndoOrRewrite {
  version: number;
  start: number;
  removed: number;
  added: number;
  action: string;
}

/** Tells the player that some taps were dropped as duplicates of another phone's. */
interface Note {
  id: string;
  claims: Claim[];
  /** The index at which to add the throws if the player says that they were new after all. */
  index: number;
}

interface Refusal {
  code: string;
  why: string;
  /** The id of the rematch that another phone started first. */
  other?: string;
}

/** How to create on the server a game that was started on this phone. */
type Origin =
  | { kind: "new"; secret: string; play: object; group?: string; always?: boolean }
  | {
      kind: "rematch";
      after: string;
      changesTable?: boolean;
      always?: boolean;
      corrected?: Correction[];
    };

/** Everything that this phone has done in one game that the server has not yet confirmed. */
interface Queue {
  taps: Tap[];
  /** The state of the game that the first tap is to be written on. */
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

/** The wins of a game's seats, and then of everyone else who has played in its series. */
interface Standing {
  games: number;
  wins: Wins[];
}

/** The wins of some people over some games. `games` counts the finished ones. */
interface Tally {
  people: Person[];
  games: number;
  wins: number[];
}
type Recent = Tally & { id: string; version: number } & Partial<Setup>;

/** A series' wins from the server: a tally for each of its latest games, and the rest summed. */
interface Ledger {
  recent: Recent[];
  earlier: Tally[];
}

/**
 * Everything that a phone stores about one game. Release 1.1.0 stored few of the optional fields.
 */
interface Saved {
  game: Game;
  role: Role;
  /** Says which cookie holds the key: a series' id, or "group_" and a group's id. */
  series: string | null;
  /**
   * The players' wins in the series' other games. Release 1.1.0 stored this instead of a ledger.
   */
  standing?: Omit<Tally, "people">;
  savedAt: number;
  /** How far this phone's clock is ahead of the server's, in milliseconds. */
  clockAhead?: number;
  /** True if the game's group is closed, and this phone lacks the group's key. */
  isShutOut?: boolean;
  playedAt?: number;
  ledger?: Ledger | null;
  /** This phone's id, as it appears in the game's `phones`. */
  phone?: string | null;
  group?: string;
  /** The game's `keys` fingerprint when the server last sent the role. */
  keys?: string;
  /** Why the phone has no role, if it should have one: "lost", "key" or "seat". */
  lacks?: string | null;
  /** The version of the game's last change if another phone made it, and else undefined. */
  remoteVersion?: number;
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
