"""The web pages, and the private API that their scripts call. Neither is part of the REST API.

The page holds the game and scores it itself, but the server stays the judge. What is on screen is
one function of the confirmed game and the waiting taps. A tap says something like "throw 7, by seat
2, was a 4", and names the state of the game that the player saw. The server writes it only if the
game is still in that state. If not, `reconcile.js` sends the taps again, merges them or asks the
player. The server stores which phone enters each person's rolls, but never refuses a roll for
coming from another.

A rematch that a host starts waits on the phone too, and names the game that it is to follow. If
that game has a rematch already, `rematches.js` decides whether the two are one game. If not, the
host's game is either dropped, because it has no turns, or sent again as the rematch of the other
game. `question.js` finds whatever holds up a table's queues, and `role.js` decides when the phone
must ask for its seat again.

Four names have another spelling in a phone's storage and requests than in the code, since stored
data must stay readable. `sync/spelling.js` lists and converts them.

Glossary:

- viewer: A game together with one phone's access to it.
- phone: A browser, known by a secret in a cookie. It takes a seat when it begins to log that
  person's rolls.
- guest: A phone with a seat key.
- role: Whose key a phone has: a seat's or the host's. A phone with no role only watches.
- shut out: A phone in a closed group that lacks the group's key.
- Saved: A phone's stored record of one game: the last state that the server confirmed, and the
  phone's role.
- to log: To enter a real die's rolls. The logger is the person whose phone enters a turn.
- press: A button that was pressed, such as the 4.
- claim (of a press): What a press means on the sheet that the player saw, such as "throw 7, by seat
  2, was a 4".
- tap: A claim that is stored on the phone, and waits for the server to confirm it.
- queue, base: The queue holds one game's taps. Its base is the stamp that the first tap is to be
  written on.
- outbox: The object that sends all the queues.
- stale: The server's answer to a tap whose base is out of date, because something else was written
  first.
- refusal: The server's "no" to a tap or a new game. It blocks the queue until the player decides
  what to do.
- reconcile: To compare stale taps with the new sheet. Each gets a verdict: it lands, is the same,
  is obsolete, or differs.
- note, question: A note tells the player what became of a tap, as when another phone had logged the
  same roll. A question holds a queue up until the player picks one of its choices.
- notice: A note about a whole game, as when another phone started it first.
- rejected press: A press that never becomes a tap, such as a face out of turn. The phone records it
  in a `Rejection`.
- game in the way: An unfinished game that a local rematch is to follow.
- settling: A control has just taken another's place, so it is dimmed and takes no tap.
- local game, origin: A local game was started on the phone, and the server does not have it yet.
  Its origin says how to create it there.
- tally, ledger: A tally is some people's wins. A ledger has one for each of a series' latest games
  and a sum of the rest, so that a phone can count wins offline.
- board, card: The board is a group's live page for a big screen. It has a card for each lineup,
  which shows one game.
- period, lesson: The period is the time that a board covers. `Selection.in_period` decides which
  games are in it. A lesson is a period from the press of a button until midnight.
- sitting: Games that a phone plays within six hours of each other.
- give way: To drop a local rematch that has no turns, in favour of another phone's.
"""

from onedie.phone.api import routes as script
from onedie.phone.api import starting
from onedie.phone.http import assets
from onedie.phone.pages import (
    board,
    edits,
    groups,
    importing,
    offline,
    people,
    play,
    seats,
    setup,
    share,
    start,
)

# `offline` must come before `play`, whose /play/{id} would also match /play/local-….
_MODULES = (
    script,
    starting,
    offline,
    play,
    start,
    setup,
    importing,
    edits,
    seats,
    share,
    groups,
    people,
    board,
)
ROUTES = [*(route for module in _MODULES for route in module.routes), assets.ROUTE]
