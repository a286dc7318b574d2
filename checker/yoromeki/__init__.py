"""House rules of Napoleon, proved unambiguous. The public API is `yoromeki.api`."""

__version__ = "0.1.0"
