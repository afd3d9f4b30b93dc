"""Loading other people's code, and running it in child processes that may hang or die."""

# How long one call of a plug-in may take, unless the settings say otherwise.
GAME_SECONDS = 4.0
