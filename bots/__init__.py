"""Running a bot's file as a player, and tournaments among bots."""
