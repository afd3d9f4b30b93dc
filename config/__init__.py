"""Reading the TOML settings file into types that the other parts define."""
