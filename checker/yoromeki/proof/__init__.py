"""Core to z3: obligations, witnesses and differences."""
