"""The `causal-etl` command. Modules here import heavy libraries inside commands, to keep `--help` quick."""
