"""Rules to expressions."""
