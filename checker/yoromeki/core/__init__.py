"""Model to core: state variables, and for each step of the game a guard and its updates."""
