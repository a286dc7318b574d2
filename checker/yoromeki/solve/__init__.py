"""Expressions to z3, and the search for a game."""
