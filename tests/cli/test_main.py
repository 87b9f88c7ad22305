import subprocess
import sys

import pytest

from causal_etl import settings
from causal_etl.cli.main import SECTIONS
from causal_etl.errors import UserError

HEAVY = {"airflow", "boto3", "great_expectations", "onnxruntime", "pandas", "pyarrow", "sqlalchemy", "torch"}
SHOW_HELP = """
import sys
from causal_etl.cli.main import cli
cli([*sys.argv[1:], "--help"], standalone_mode=False)
print(*sys.modules)
"""


@pytest.mark.parametrize("command", [[], *([name] for section in SECTIONS.values() for name in section)], ids=str)
def test_help_imports_nothing_heavy(command):
    result = subprocess.run([sys.executable, "-c", SHOW_HELP, *command], capture_output=True, text=True, check=True)
    assert result.stdout.startswith("Usage:")
    assert not HEAVY & set(result.stdout.splitlines()[-1].split())


def test_a_misspelt_sources_file_is_an_error_and_not_an_empty_list(tmp_path, monkeypatch):
    monkeypatch.setenv("CAUSAL_ETL_SOURCES", str(tmp_path / "sorces.toml"))
    with pytest.raises(UserError, match="sorces"):
        settings.sources_file()
