"""The built-in games: unofficial implementations of published design essays. Import a game's module by name."""
