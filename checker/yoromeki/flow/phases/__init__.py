"""The phases. Outside this package, only the few files that `pyproject.toml` lists may name one."""
