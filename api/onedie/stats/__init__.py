"""What many games add up to, beside what a fair die would give."""
