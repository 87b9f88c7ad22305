FROM python:3.11.14-slim-bookworm

RUN pip install --no-cache-dir uv==0.14.0 \
    && useradd --create-home --uid 50000 airflow \
    && install --directory --owner airflow /home/airflow/.cache

ENV UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 PATH=/opt/causal-etl/.venv/bin:$PATH
WORKDIR /opt/causal-etl

# "--extra torch" adds what the ensemble and retraining need. PyPI's torch brings its own CUDA libraries.
ARG EXTRAS=""

# Dependencies come first, so that a change to the code does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project --extra celery $EXTRAS
COPY . .
RUN uv sync --frozen --no-dev --extra celery $EXTRAS

USER airflow
WORKDIR /home/airflow
CMD ["causal-etl", "--help"]
