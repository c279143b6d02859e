"""Statistics over many games, compared with what a fair die would give."""
