"""Groups of games, and selections of the games of a group or an app."""
