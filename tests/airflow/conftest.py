from tests.pipeline.conftest import pipeline  # noqa: F401  (a fixture)
