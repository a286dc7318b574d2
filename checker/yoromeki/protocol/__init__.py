"""The adapter protocol: its requests, and the rules' replies."""
