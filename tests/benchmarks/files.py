"""Reading files of every kind, at the limit on size and at a tenth of it."""

import time
from contextlib import suppress
from statistics import mean, median

from onedie.errors import UnreadableRolls
from onedie.formats import MAX_BYTES, read_rolls
from tests.support.reading import workbook

# A file is made of one or two parts of equal size. Each is a head, and a unit that is repeated.
PLAIN_LISTS = {
    "on one line": [("", "3 ")],
    "one to a line": [("", "3\n")],
    "with guesses": [("4\n", "h6\n")],
}
OTHER_TEXTS = {
    "words": [("", "to\n")],
    "titles": [("", "a\n")],
    "a table": [("Name,Value\n", "a,3\nb,4\n")],
    "a sheet": [("Roll,Al,Bo\n3,,\n4,1\n3,,1\n", "3\n")],
    "a typed sheet": [("Roll Al Bo\n3\n4    1\n3       1\n", "3\n")],
    "one roll a row": [("Al,Bo\n", "3,\n,4\n")],
    "a log": [("", "A 3\nB 4\n")],
    "a log with prompts": [("", "a 3\nb\n")],
    "a log of lists": [("", "got [3, 5, 2] | sum: 10\n")],
    "a heading of commas": [("Value", ","), ("\n", "3\n")],
    "a wide heading": [("Value", ",a"), ("\n", "3\n")],
}
BY_PLAYER = {
    "a column each": [("Al Bo\n", "3 4\n")],
    "a line each": [("Al: ", "3 "), ("\nBo: ", "4 ")],
    "grouped rows": [("Name,Roll\n", "a,3\n"), ("\n", "b,4\n")],
}


def filled(parts, size):
    room = (size - sum(len(head) for head, _ in parts)) // len(parts)
    return "".join(head + unit * (room // len(unit)) for head, unit in parts).encode()


def seconds(content, by_player):
    started = time.perf_counter()
    # A refusal takes time too.
    with suppress(UnreadableRolls):
        read_rolls(content, by_player=by_player)
    return time.perf_counter() - started


async def reading(bench):
    texts = PLAIN_LISTS | OTHER_TEXTS | BY_PLAYER
    files = {
        name: [filled(parts, MAX_BYTES // n) for n in (1, 10)] for name, parts in texts.items()
    }
    files["a workbook"] = [workbook(A=[[3]] * rows) for rows in (29_000, 2900)]
    growths = {name: [] for name in files}
    shares = {name: [] for name in OTHER_TEXTS | BY_PLAYER}
    for _ in range(bench.rounds):
        times = {}
        for name, (large, small) in files.items():
            times[name] = seconds(large, name in BY_PLAYER)
            tenth = mean(seconds(small, name in BY_PLAYER) for _ in range(10))
            growths[name].append(times[name] / tenth)
        for name, each in shares.items():
            each.append(times[name] / max(map(times.get, PLAIN_LISTS)))
    for what, ratios, most in (
        ("reading a file at the limit, against a tenth of it", growths, 12),
        ("reading the slowest text, against the slowest plain list", shares, 2),
    ):
        medians = {name: median(each) for name, each in ratios.items()}
        print(f"  ({', '.join(f'{name} {ratio:.1f}' for name, ratio in medians.items())})")
        bench.report(what, max(medians.values()), most=most)
