"""`python -m causal_etl` is the `causal-etl` command."""

from causal_etl.cli.main import main

main()
