"""Who is who in a series, what they have won, and renaming them."""
