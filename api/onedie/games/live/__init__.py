"""Following games as they change, whichever server wrote them."""
