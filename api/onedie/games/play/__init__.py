"""Playing a game: creating it, rolling, editing, ending it, and its rematch."""
