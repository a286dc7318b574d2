"""Runs the core: the interpreter, records and the adapter protocol."""
