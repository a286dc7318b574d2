"""Proof obligations, and what comes of them: findings, fixes and warnings."""
