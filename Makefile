# Needs Python 3.11 to 3.14. Everything else, uv included, is installed on first use.

PYTHON ?= python3
UV := $(or $(shell command -v uv),.uv/bin/uv)
RUN := $(UV) run --locked

.PHONY: demo test lint bench uv chromium

demo: uv  ## Run the pipeline over the bundled samples
	@$(RUN) --no-dev causal-etl demo

test: lint chromium  ## Lint, check types and run every test
	$(RUN) --all-extras pytest

lint: uv
	$(RUN) --all-extras ruff check
	$(RUN) --all-extras ruff format --check
	$(RUN) --all-extras mypy

bench: uv  ## Print the benchmark table
	$(RUN) --all-extras python -m benchmarks

# Debian's Python comes with neither pip nor ensurepip, hence the second way.
uv:
	@test -x $(UV) || $(PYTHON) -m pip install --quiet --target .uv uv || $(PYTHON) .ci/fetch_uv.py .uv/bin

chromium: uv
	@.ci/install-chromium $(RUN) --all-extras
