"""The English and Norwegian words that the reader recognises in headings, titles and guesses."""

import re
from collections.abc import Callable
from statistics import fmean, median, mode, pstdev, pvariance

from onedie.rules.terms import Guess

DIE_FACES = "⚀⚁⚂⚃⚄⚅"
# Matches a failed formula in a spreadsheet, such as #DIV/0!. That is a lost roll, and not a
# comment.
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|I/T|NAME\?|NAVN\?|[A-Z/0]{3,8}!)")

_HIGHER = "h hi high higher up over above høy høyt høyere hoyere hoeyere høgare høgre opp ↑ ⬆"
_LOWER = "l lo low lower down under below lav lavt lavere lågare lægre ned ↓ ⬇"
GUESS_WORDS: dict[str, Guess] = {
    **dict.fromkeys(_HIGHER.split(), "higher"),
    **dict.fromkeys(_LOWER.split(), "lower"),
}
# Each word for a number, with its language and its digit. Those past six are here so that they are
# refused, and not passed over as titles.
_NUMBERS = {
    "en": "one two three four five six seven eight nine",
    "nb": "en/én/ett/ein to tre fire fem seks sju/syv åtte",
}
NUMBER_WORDS = {
    word: (language, str(digit))
    for language, numbers in _NUMBERS.items()
    for digit, spellings in enumerate(numbers.split(), 1)
    for word in spellings.split("/")
}


def _phrases(listed: str) -> frozenset[str]:
    return frozenset(listed.split(", "))


VALUE_HEADINGS = _phrases(
    "value, values, die, dice, d6, face, pips, rolled, result, die value, dice value, roll value, "
    "die roll, dice roll, die rolls, dice rolls, verdi, verdier, terning, terninger, terningkast, "
    "terningverdi, number rolled, rolled value, face value, die face, roll result, outcome, "
    "utfall, terningøyne, øyne, antall øyne, resultat"
)
# A column with one of these headings may hold the rolls, or something computed from other columns.
RESULT_HEADINGS = _phrases("result, outcome, utfall, resultat")
# A column with one of these headings may hold the rolls, or just the row numbers 1, 2, 3.
ROLL_HEADINGS = _phrases("roll, rolls, throw, throws, number, numbers, kast, tall, slag, trill")
GUESS_HEADINGS = _phrases(
    "guess, guesses, guessed, call, bet, higher/lower, higher or lower, h/l, gjett, gjettet, "
    "gjetning, gjetting, tipp, tips, høyere/lavere, høyere eller lavere"
)
# A column under one of these headings holds counts, and not single throws.
COUNT_HEADINGS = _phrases(
    "count, counts, tally, frequency, frequencies, freq, times, occurrences, antall, frekvens, "
    "hyppighet, ganger"
)
SUM_HEADINGS = _phrases("sum, sums, total, totals, 2d6, 3d6, totalt")
COUNTER_HEADINGS = _phrases("#, no, nr, n, id, index, turn, round, trial, tur, runde, omgang")
PLAYER_HEADINGS = _phrases("player, name, player name, who, rolled by, spiller, navn, hvem")
# A column with one of these headings holds neither a player's name nor a player's totals.
NOTE_HEADINGS = _phrases(
    "note, notes, comment, comments, remark, explanation, date, time, colour, color, type, tie, "
    "merknad, notat, kommentar, forklaring, dato, tid, farge, location, place, sted"
)
# Labels that are not names: the colours by which dice are told apart, a log's levels, weekdays,
# and answers.
NOT_PLAYERS = _phrases(
    "red, blue, green, yellow, white, black, orange, purple, pink, brown, grey, gray, rød, blå, "
    "grønn, gul, hvit, svart, oransje, lilla, rosa, brun, grå, debug, info, warn, warning, "
    "error, mon, tue, wed, thu, fri, sat, sun, monday, tuesday, wednesday, thursday, friday, "
    "saturday, sunday, mandag, tirsdag, onsdag, torsdag, fredag, lørdag, søndag, "
    "yes, no, ja, nei, true, false, hit, miss, right, wrong, treff, bom, riktig, feil"
)
# A number after one of these words is a score, as in "Points: 3".
SCORE_WORDS = _phrases(
    "point, points, pts, score, scores, poeng, poengsum, sluttpoeng, stilling, sluttstilling"
)
# Two numbers after one of these words are a result, as in "Ann wins 5-4" or "Total 5 4".
OUTCOME_WORDS = _phrases("wins, won, winner, vant, vinner, sum, total, totals, totalt")
TARGET_WORDS = _phrases("target, targets, mål, måltall")
# One of these labels the opening roll, as in "Start: 3".
OPENING_WORDS = _phrases(
    "start, start roll, starting roll, opening, opening roll, opening throw, opener, first roll, "
    "first throw, åpning, åpningskast, startkast, første kast"
)
OTHER_HEADINGS = (
    _phrases("game, seat, scored, wins, spill, seire")
    | SCORE_WORDS
    | TARGET_WORDS
    | PLAYER_HEADINGS
    | COUNT_HEADINGS
    | SUM_HEADINGS
    | COUNTER_HEADINGS
)
ROLL_COLUMNS = VALUE_HEADINGS | ROLL_HEADINGS
COUNTING_HEADINGS = COUNTER_HEADINGS | ROLL_HEADINGS
KNOWN_HEADINGS = ROLL_COLUMNS | GUESS_HEADINGS | OTHER_HEADINGS
# The statistics that a footer may give, each with its function and the words that label it.
_STATISTICS: list[tuple[Callable[[list[int]], float], str]] = [
    (sum, "sum total totals subtotal totalt"),
    (len, "count antall"),
    (fmean, "average avg mean snitt gjennomsnitt"),
    (median, "median"),
    (mode, "mode typetall"),
    (max, "max maks maximum highest høyeste"),
    (min, "min minimum lowest laveste"),
    (pstdev, "std stdev deviation"),
    (pvariance, "variance"),
]
STATISTICS = {word: figure for figure, words in _STATISTICS for word in words.split()}
# Words for a statistic or a title that may also be a player's name.
ALSO_PEOPLES_NAMES = _phrases("max, maks, min, dag, day, del, page, ark, d")
# A digit after one of these words is not a roll, as in "Game 2".
TITLE_WORDS = TARGET_WORDS | _phrases(
    "game, variant, round, no, nr, day, night, evening, week, table, sheet, page, part, set, log, "
    "test, match, spill, runde, omgang, dag, kveld, spillkveld, uke, bord, tabell, ark, side, "
    "del, d, class, group, session, players, klasse, gruppe, spillere"
)
# A digit before one of these words is not a roll, as in "2 players".
COUNTED_WORDS = _phrases(
    "player, players, people, kids, die, dice, games, rounds, rolls, sided, sides, spiller, "
    "spillere, terning, terninger, spill, runder, kast, sider, am, pm, times, throws, ganger"
)
# Matches a month's name or its abbreviation, such as "june" or "okt".
MONTH = re.compile(
    r"(?:jan|febr?)(?:uary?)?|mar(?:ch|s)?|apr(?:il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(?:ust)?"
    r"|(?:sept?|nov|de[cs])(?:ember)?|o[ck]t(?:ober)?"
)
