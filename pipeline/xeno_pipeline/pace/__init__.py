"""How a project's chatter adds up over many fights."""
