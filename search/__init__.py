"""Searches and levels that know a game only through the `Game` interface."""
