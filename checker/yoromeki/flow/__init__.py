"""The game's flow: its phases, made into one transition system."""
