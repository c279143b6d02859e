"""Reading what a request carries."""
