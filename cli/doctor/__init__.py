"""What `glowboard doctor` looks at."""
