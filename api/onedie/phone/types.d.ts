// The shapes that the pages' scripts share. tsc reads this file; browsers never do.

type Guess = "higher" | "lower";
/** Whose key this phone has. Null only watches. */
type Role = number | "host" | null;

interface Throw {
  value: number;
  guess: Guess | null;
  source: "client" | "server" | "computer";
  /** Not yet confirmed by the server. */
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
  /** As far as they differ from the seats. Release 1.2.0 stored null for a newcomer. */
  numbers?: (number | null)[];
}

/** The set-up form's fields, by name. */
type Form = Record<string, string>;

interface Person {
  number: number;
  name: string;
  /** Whether an app has given them an id. A name does not then match them from further back. */
  hasId?: boolean;
  /** In a tally, whether this is the computer in their seat. */
  isComputer?: boolean;
}

/** The right name for a seat of the game before. */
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

/** What phone/api/state.py sends, with its throws decoded. */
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
  /** By seat, the id of the phone that has taken its person. */
  phones?: (string | null)[];
  /** The server's verdict, to notice if the script's rules ever differ. */
  check: string | null;
  /** Changes with the keys of its series, and when people change seats. */
  keys?: string;
  /** A waiting tap has asked the server to roll. */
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

/** A press, tied to the throw at `index`: "throw 7, seat 2's, was a 4, guessed higher". */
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

/** `id` is its idempotency key, `seen` the version that was on screen, and `at` when it was made. */
type Tap = Claim & { id: string; seen: number; at?: number };

/** An undo or a rewrite that someone else made. */
interface UndoOrRewrite {
  version: number;
  start: number;
  removed: number;
  added: number;
  action: string;
}

/** Tells that taps were taken for what another phone had already done. */
interface Note {
  id: string;
  claims: Claim[];
  /** Where the throws belong if they were new after all. */
  index: number;
}

interface Refusal {
  code: string;
  why: string;
  /** The next game that another phone started first. */
  other?: string;
}

/** How a game that was begun on the phone is to be made on the server. */
type Origin =
  | { kind: "new"; secret: string; play: object; group?: string; always?: boolean }
  | {
      kind: "rematch";
      after: string;
      changesTable?: boolean;
      always?: boolean;
      corrected?: Correction[];
    };

/** What a phone has done in one game that the server has not yet confirmed. */
interface Queue {
  taps: Tap[];
  /** The state of the game that the first tap is to be written on. */
  base: { version: number; stamp: string };
  notes: Note[];
  /** The server has found `base` out of date, and the player must choose. */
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

/** How many of some games are finished, and the wins of their people. */
interface Tally {
  people: Person[];
  games: number;
  wins: number[];
}
type Recent = Tally & { id: string; version: number } & Partial<Setup>;

/** A table's games as the server last told of them: the latest one by one, and the rest summed. */
interface Ledger {
  recent: Recent[];
  earlier: Tally[];
}

/** What a phone remembers of one game. Release 1.1.0 stored none of the optional fields. */
interface Saved {
  game: Game;
  role: Role;
  /** Names the cookie that holds the key. */
  series: string | null;
  /** What release 1.1.0 stored in the place of a ledger: its people's wins in the other games. */
  standing?: Omit<Tally, "people">;
  savedAt: number;
  /** How far this phone's clock is ahead of the server's, in milliseconds. */
  clockAhead?: number;
  /** The game's group is closed, and this phone lacks the group's key. */
  isShutOut?: boolean;
  playedAt?: number;
  ledger?: Ledger | null;
  /** This phone's id among the game's `phones`. */
  phone?: string | null;
  group?: string;
  /** The game's `keys` when the server last gave the role. */
  keys?: string;
  /** Why it has no role, if it should have one. */
  lacks?: string | null;
  /** The version of the sheet's last change, if that came from another phone. */
  remoteVersion?: number;
}

/** As much of localStorage as the store uses. */
interface KeyValues {
  length: number;
  key(index: number): string | null;
  getItem(name: string): string | null;
  setItem(name: string, value: string): void;
  removeItem(name: string): void;
}

// biome-ignore lint/suspicious/noExplicitAny: JSON from the server, and the wording's tables
type Json = any;
