"""A project's lines, rules, config, takes and keys, and how they are compiled to a bank."""
