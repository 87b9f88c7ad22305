"""The stages that the DAGs run: take in, plan, classify, extract, load, audit."""
