"""Tests whether another program keeps the rules."""
