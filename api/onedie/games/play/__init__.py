"""The actions of play: creating a game, rolling, editing, ending, and starting a rematch."""
