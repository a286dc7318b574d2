"""Turns findings into a player's questions, and answers into edits of the rule file's text."""
