from tests.analysis.conftest import report, warehouse  # noqa: F401  (fixtures)
