"""Learns which rules of a rule set are played, and in which order, from a program or a person."""
