"""The text at the top of the OpenAPI document. It has the rules that hold for every route."""

INTRODUCTION = """\
Scores Paul Hoemke's ten games for one die, pencil and paper.

`POST /v1/score` scores a list of rolls and stores nothing. `POST /v1/games` stores a game, which
then takes one roll at a time. Give each write an `Idempotency-Key`, and it happens once however
often it is sent.

Later releases keep every route, field, enum value and error code, and may add new ones. So accept
those that you do not know, and treat ids, keys and cursors as opaque. If documented behaviour
changes, the changelog gives the upgrade step.

## Conventions

- Seats and roll indexes count from 0. Times are in RFC 3339, in UTC.
- An unknown or repeated field is refused, and so are `"4"`, `4.0` and `true` for a number. `null`
  means the same as leaving a field out.
- A write with a key that does not open the game gets `key_invalid`. A read with such a key succeeds
  as if it had none.
- Writes that arrive together are applied one after another.
- A page of a list ends at about 4 MiB, so it may hold fewer items than you asked for. Go on until
  `next_cursor` is null.
- Replies over 8 KiB are compressed if you accept gzip. A compressed reply has another `ETag`, and
  both forms work in `If-Match` and `If-None-Match`.

## Repeating a write

After a 5xx or no reply, send the same request with the same `Idempotency-Key`. A repeated roll
returns its first result again, and other writes return the game as it is now.

An idempotency key is remembered for as long as the game exists, and a refused request does not use
it up. Two games or two callers may use the same one without affecting each other. A rematch and a
deletion need none, since repeating them does no harm.

## Limits

- A body may be 256 KiB. `/v1/scores` takes 1,000 Plays in 2 MiB.
- The headers may be 64 KiB, and must arrive within 10 seconds. A body may pause for 30 seconds, and
  must come at 500 bytes a second or more.
- A game may have 1,000 rolls and 3,000 writes, of which 100 may replace all the rolls. Seat keys
  stop working at 2,000 writes. Erasing, revoking, and renaming or forgetting a person always work.
- A series may have 20 sets of keys.
- Metadata may have 16 strings of 500 characters, with names of 40. A player id and a group's name
  may have 100 characters.
- Four exports of one group or app may run at a time, and 16 in all. Sixteen requests may wait for
  odds, or for a file to be read. The next one gets 503.

Each process of the server also limits each IP address that sends no app key, and then answers 429:

- In a minute, it may make 2,000 games or groups, 20,000 writes that need a key, and 60,000 other
  requests.
- It may hold 2,500 streams open.
- It may have four workbooks, and four text files of over 1 KiB, waiting to be read.
"""
