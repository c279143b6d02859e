"""The routes of the pages and their forms, with one module for each topic."""
