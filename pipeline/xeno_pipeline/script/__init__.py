"""The upkeep of tables: drafting and checking them, their translations' originals, and the actors' script."""
