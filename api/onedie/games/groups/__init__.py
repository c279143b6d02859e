"""Groups, and selections of many games."""
