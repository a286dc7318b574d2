"""Plays games: records, replays, random play and examples."""
