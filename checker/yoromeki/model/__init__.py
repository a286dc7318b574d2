"""Tree to one typed, immutable model."""
