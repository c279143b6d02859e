"""Prints the last section of docs/rules.md from the odds."""

import math
from collections.abc import Sequence
from typing import Any

from onedie.odds import Odds, odds_of
from onedie.odds.results import Prospects
from onedie.rules import VARIANTS, Play, position_from_play
from onedie.rules.terms import FACES, TARGETS
from onedie.wording import variant_name


def odds(variant: str, seats: int = 1, **play: Any) -> Odds:
    if VARIANTS[variant].needs_targets:
        play.setdefault("targets", [7] if seats == 1 else [6, 8])
    found = odds_of(position_from_play(Play(variant=variant, players=list("AB"[:seats]), **play)))
    assert found.score_method == found.win_method == "exact"
    return found


def title(variant: str) -> str:
    return f"{VARIANTS[variant].number}. {variant_name(variant, 'en')}"


def table(headings: list[str], rows: list[list[object]]) -> str:
    lines: list[Sequence[object]] = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def alone(variant: str) -> list[object]:
    player: Prospects = odds(variant).players[0]
    chances, mean = player.distribution, player.expected_score
    spread = math.sqrt(sum(chance * (score - mean) ** 2 for score, chance in enumerate(chances)))
    likeliest = max(range(len(chances)), key=lambda score: round(chances[score], 9))
    return [title(variant), f"{mean:.2f}", f"{spread:.2f}", likeliest, len(chances) - 1]


def best_guesses(variant: str) -> list[object]:
    cells: list[object] = [title(variant)]
    for face in FACES:
        ahead = odds(variant, rolls=[face]).next_roll
        assert ahead is not None
        points = max(choice.expected_points for choice in ahead.choices)
        cells.append(f"{ahead.best_guess}, {points:.1f}")
    return cells


def outright(first: Prospects, second: Prospects) -> tuple[float, float]:
    """Each wins alone exactly when the other is not among the winners."""
    return 1 - (second.win_chance or 0), 1 - (first.win_chance or 0)


def target(total: int) -> list[object]:
    expected = odds("target_sum", targets=[total]).players[0].expected_score
    if total == 7:
        return [total, f"{expected:.2f}", ""]
    wins, _ = outright(*odds("target_sum", 2, targets=[total, 7]).players)
    return [total, f"{expected:.2f}", f"{wins:.1%}"]


def duel(variant: str) -> list[object]:
    first, second = outright(*odds(variant, 2).players)
    lead = first - second
    better = "neither" if abs(lead) < 0.001 else "first" if lead > 0 else "second"
    return [title(variant), f"{first:.1%}", f"{second:.1%}", f"{1 - first - second:.1%}", better]


GUESSING = [name for name, variant in VARIANTS.items() if variant.needs_guess]
ALONE = table(
    ["game", "expected score", "standard deviation", "likeliest", "highest"],
    [*map(alone, VARIANTS)],
)
GUESSES = table(["game", *(f"on {face}" for face in FACES)], [*map(best_guesses, GUESSING)])
TARGET_SUMS = table(
    ["target", "expected score alone", "beats a second player who has 7"], [*map(target, TARGETS)]
)
DUELS = table(
    ["game", "first wins", "second wins", "shared", "better seat"], [*map(duel, VARIANTS)]
)

print(f"""\
## The games in figures

These are exact, for a fair die, ten rolls each and the best guesses.
`docs/write_figures.py` prints them.

### Playing alone

Game 9 has the target 7 here.

{ALONE}

### The best guess

On each previous number: the guess with the most expected points, and those points.

{GUESSES}

In game 6, the best guess on 3 and 4 is the less likely one: two chances in five of 2 points beat
three in five of 1.

### The best target

{TARGET_SUMS}

### Does going first help?

Two players, counting outright wins. In game 9 they have the equally good targets 6 and 8. A seat
is called better if it wins at least one game in a thousand more.

{DUELS}""")
