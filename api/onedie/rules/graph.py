"""Caches the results of `Variant.step` as a graph, which all the games in a process share.

Each state of a variant is a Node, and each throw is a Move that leads to the next Node. A Move is
made by `Variant.step` the first time that it is needed. After that, playing it takes one lookup by
value and guess, and the state itself is never hashed or compared.
"""

from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct, field

from onedie.rules.sheet import Next
from onedie.rules.terms import DEFAULT_HOUSE_RULES, GUESSES, Guess, HouseRules
from onedie.rules.variant import State, Step, Variant
from onedie.rules.variants import VARIANTS

# The most Moves that are cached, and the most Nodes. It fits every Move of Runs with four players,
# which is the largest variant that is cached.
_MAX_CACHED = 40_000
# A state is not cached if it remembers more earlier numbers than this, since it will seldom recur.
_LONGEST_CACHED_STATE = 8

# There are only a few different values of Next, so each is made once.
_shared_next = cache(Next)


class Move(Struct, frozen=True):
    """One throw from a Node: its value, how it is scored, and the Node that it leads to."""

    value: int
    step: Step
    node: "Node"


class Node(Struct, frozen=True, eq=False):
    """One state of a variant, with the Moves that have been cached for it. Get one from `node_of`.

    A Node does not know how long the game is, so its `next` is valid only before the finish.
    """

    rules: Variant
    state: State
    next: Next
    # False for a state that is unlikely to recur. Such a Node caches no Moves.
    is_shared: bool
    # The Moves by value and guess. A guess that is not allowed is never cached, so the guess of a
    # Move that is found here needs no further check.
    moves: dict[tuple[int, Guess | None], Move] = field(default_factory=dict)

    def allows(self, guess: Guess | None) -> bool:
        """Return whether the next throw may be made with this guess. None means no guess."""
        if self.next.needs_guess:
            return guess in GUESSES
        return guess is None or guess == self.next.standing_guess

    def new_move(self, value: int, guess: Guess | None) -> Move:
        """Score a throw that is not in `moves`, and cache its Move if that is worthwhile.

        Like `Variant.step`, this validates nothing. `value` must be a face.
        """
        step = self.rules.step(self.state, value, guess)
        move = Move(value, step, node_of(self.rules, step.after))
        if self.is_shared and self.allows(guess):
            _graph.add_move(self, (value, guess), move)
        return move

    def __repr__(self) -> str:
        # The default would print `moves`, and through them the whole graph.
        return f"<Node of {self.rules.name}: {self.state}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle and deep-copy a Node as its state alone. Its Moves lead to the whole graph.
        rules = self.rules
        settings = (rules.name, rules.house_rules, rules.targets or None, rules.seats)
        return _unpickled_node, (settings, self.state)


class _Graph:
    """Holds the cached Nodes, and empties the whole cache when it is full.

    It takes no lock. If two threads race, a Node or a Move is only made twice.
    """

    def __init__(self) -> None:
        self.nodes: dict[tuple[Variant, State], Node] = {}
        # For each cached Move, the Node that it starts from. That Node need not be in `nodes`: a
        # game in progress keeps its Node when the cache is emptied, and may then add Moves to it.
        self._sources: list[Node] = []

    def add_node(self, node: Node) -> None:
        if len(self.nodes) >= _MAX_CACHED:
            self._empty()
        self.nodes[node.rules, node.state] = node

    def add_move(self, source: Node, throw: tuple[int, Guess | None], move: Move) -> None:
        if len(self._sources) >= _MAX_CACHED:
            self._empty()
        source.moves[throw] = move
        self._sources.append(source)

    def _empty(self) -> None:
        sources = self._sources
        self.nodes = {}
        self._sources = []
        # Cut the links too, or one game in progress would keep all the old Nodes in memory.
        for node in sources:
            node.moves.clear()


_graph = _Graph()


def node_of(rules: Variant, state: State) -> Node:
    """Return the Node for this state. It is a shared one if the state is likely to recur."""
    if not rules.has_few_states or len(state.kept) > _LONGEST_CACHED_STATE:
        return Node(rules, state, next_throw(rules, state), is_shared=False)
    if (node := _graph.nodes.get((rules, state))) is None:
        node = Node(rules, state, next_throw(rules, state), is_shared=True)
        _graph.add_node(node)
    return node


def next_throw(rules: Variant, state: State) -> Next:
    """Return what the next throw needs in an unfinished game: whose it is, and any guess."""
    if state.previous is None:
        return _shared_next("opening", rules.opening_seat, None, False, None)
    needs_guess = rules.needs_guess and not state.standing_guess
    return _shared_next("turn", state.seat, state.previous, needs_guess, state.standing_guess)


@lru_cache(maxsize=1024)
def rules_of(
    variant: str, house_rules: HouseRules, targets: tuple[int, ...] | None, seats: int
) -> Variant:
    """Return the Variant for these settings. Settings that score alike share one instance."""
    # Neither a game's length nor who starts affects a step. Reset both, so that games that differ
    # only in those share one Variant, and so share its Nodes.
    usual = replace(
        house_rules, rolls_per_player=DEFAULT_HOUSE_RULES.rolls_per_player, first_seat=0
    )
    if usual != house_rules:
        return rules_of(variant, usual, targets, seats)
    return VARIANTS[variant](house_rules, targets, seats)


def _unpickled_node(settings: tuple[Any, ...], state: State) -> Node:
    return node_of(rules_of(*settings), state)
