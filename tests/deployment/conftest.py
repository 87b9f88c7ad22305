import json
import subprocess
from pathlib import Path

import pytest

from causal_etl.airflow.local import programs

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def env_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("compose") / ".env"
    subprocess.run([ROOT / "docker/make-env", file], check=True)
    return file


@pytest.fixture(scope="session")
def compose(env_file):
    """docker-compose.yml as Compose itself validates and resolves it."""
    program = programs.install("docker-compose", 5) / "docker-compose"

    def config(*options, env_file=env_file, **variables):
        command = [program, "--env-file", env_file, *options, "config", "--format=json"]
        return json.loads(subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, check=True).stdout)

    return config
