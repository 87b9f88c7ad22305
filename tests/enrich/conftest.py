from tests.analysis.conftest import report, warehouse  # noqa: F401  (fixtures)
from tests.pipeline.conftest import pipeline  # noqa: F401  (a fixture)
