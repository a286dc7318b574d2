"""Puts positions, answers and games into a player's words."""
