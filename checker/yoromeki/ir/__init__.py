"""The intermediate form: expressions, state variables and transitions. Every back end reads it."""
