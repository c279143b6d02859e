"""Keys, and what the holder of each may do and see."""
