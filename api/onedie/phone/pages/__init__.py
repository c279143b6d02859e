"""The pages that people open, one module for each, with their forms."""
