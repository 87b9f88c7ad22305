# Needs Python 3.11 to 3.14. Everything else, uv included, is installed on first use.

PYTHON ?= python3
UV := $(or $(shell command -v uv),.uv/bin/uv)
RUN := $(UV) run --locked --all-extras
PYTEST := $(RUN) pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

.PHONY: demo test test-quick lint bench uv chromium

demo: uv  ## Run the pipeline over the bundled samples
	@echo "Installing into .venv"
	@$(UV) sync --quiet --frozen --no-dev --inexact
	@.venv/bin/causal-etl demo

test: lint chromium  ## Lint, check types and run every test
	$(PYTEST)

test-quick: uv  ## Leave out the pipeline, its sources, Airflow, training and installs
	$(PYTEST) -m "not slow"

lint: uv
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) lint-imports
	$(RUN) mypy

bench: uv  ## Print the benchmark table
	$(RUN) python -m benchmarks

# Debian's Python comes with neither pip nor ensurepip, hence the second way.
uv:
	@test -x $(UV) || $(PYTHON) -m pip install --quiet --target .uv uv || $(PYTHON) .ci/fetch_uv.py .uv/bin

chromium: uv
	@.ci/install-chromium $(RUN)
