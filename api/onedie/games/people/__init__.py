"""Decides who is who in a series, counts their wins, and renames or forgets them.

Renaming, merging and forgetting are planned first and applied afterwards.

- `members.py`: Follows each person through the series' games and histories.
- `player_planner.py`: Plans a rename or a forgetting.
- `reseating.py`, `patch_planner.py`: Decide who sits where after a `PATCH`, and plan what that
  means for the other games.
- `borrowed_values.py`: Finds a person's names and ids where they were once entered for someone
  else.
- `plans.py`: Defines a `Plan`, and works out what it means for one game.
- `applying.py`: Applies a plan to a locked game, its history and the series' keys.
- `series_changes.py`, `steps.py`: Keep two changes from overlapping.

Of these, all but `applying.py`, `series_changes.py` and `steps.py` are pure, and `tests/games/`
tests them with no server.

A series of up to 20 games is read, planned for and changed in one commit. For a longer one, that
commit would hold up every roll, so the work is split:

1. The request stores a claim in the series' row, which keeps other changes to the people out.
2. It makes its plan with no lock held, while games go on.
3. One commit checks the key and the conditions again, since time has passed. After that, nothing is
   refused. If the plan changes more than 20 games, this commit stores the plan in the claim.
4. Further commits apply the plan to 10 games each, and the last one deletes the claim.

A repeat of the request joins in step 4, so it can finish what a crashed server left. Any other
change to the people gets 503. A claim that has not been renewed for 30 seconds has lapsed, and the
next such change finishes its plan first.

Adding a player, and a rematch with other players, take the same lock or claim, since they must know
who has played. A plain rematch does not wait. It adds its id to the claim, and the next commit
applies the plan to it.

Glossary:

- swap: To replace a rematch that has no turns with another game. The opening roll and the
  computer's turns do not count, but a guest can swap only before the opening roll.
- person: One player throughout a series, known by a private person number. Wins, seat keys and
  phones follow that number. A `Person` is that number with an id and a name.
- loose name key: A name reduced for comparing, so that "D'Arcy" and "d’arcy" are the same.
- seating: The people of one game, in seat order.
- roster: Everyone who has played in a series, indexed by id and by name.
- arrival: The id and name of a player who is about to be seated.
- newcomer, latecomer, leaver: A newcomer was not in the game before, or not in the series. A
  latecomer is added in a new seat. A leaver loses their seat to a newcomer.
- namesake: Another person with the same name.
- appearance: One id and name that a person has had, in a game or its history.
- stay: The time from when a person takes a seat in one game until they leave that game.
- Member: Everything that is known of one person: their number, and each id and name that they have
  had.
- borrowed value: Ann's name or id in the history of Bo's seat, as when the two were first entered
  the wrong way round.
- merge: To make two people one, as when "Ema" is corrected to "Emma".
- erase, forget: Erasing removes an old name, id or metadata value from the histories. Forgetting
  removes a person, and leaves a placeholder name in their seats.
- plan: What is to become of a series' people, worked out before anything is saved. Its Replacements
  change seats, and its Erasures change histories.
- step (of a plan): One commit that applies a plan to some of the games.
- claim (of a series): A request's hold on a long series while it changes the people.
- standing: Each person's wins in a series.
"""
