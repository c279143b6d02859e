"""Keys, whose they are, and what each caller may do and see."""
