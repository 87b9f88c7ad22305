import os
import re
import stat
import subprocess

import pytest


@pytest.fixture(scope="module")
def services(compose):
    return compose("--profile=*")["services"]


def test_images_are_pinned(services, root):
    images = [service["image"] for service in services.values() if "build" not in service]
    images += re.findall(r"^FROM (\S+)", (root / "Dockerfile").read_text(), re.MULTILINE)
    assert len(images) == 4
    assert all(re.search(r":\d+\.\d+", image) for image in images)


def test_every_lasting_service_has_a_health_check(services):
    assert {name for name, service in services.items() if "healthcheck" not in service} == {
        "setup",
        "gpu-setup",
        "housekeeping",
    }


def test_the_scheduler_queues_no_more_tasks_than_the_worker_has_slots(services):
    slots = services["worker"]["command"][-1]
    assert services["setup"]["command"][-2:] == ["--worker-slots", slots]


def test_ports_are_on_loopback(services):
    assert {port.get("host_ip") for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}


def test_no_two_services_share_a_disk(services):
    volumes = [volume["source"] for service in services.values() for volume in service.get("volumes", [])]
    assert len(volumes) == len(set(volumes))


@pytest.mark.parametrize(("options", "worker"), [([], "cpu-model-worker"), (["--profile=gpu"], "gpu-model-worker")])
def test_one_kind_of_worker_serves_the_gpu_queue(compose, options, worker):
    assert [name for name, each in compose(*options)["services"].items() if "gpu" in (each["command"] or [])] == [
        worker
    ]


@pytest.mark.parametrize("profile", ["cpu", "gpu"])
def test_batches_are_sized_for_the_profile(compose, profile):
    assert compose(COMPOSE_PROFILES=profile)["services"]["worker"]["environment"]["CAUSAL_ETL_BATCH_SIZE"] == profile


def test_every_worker_has_the_users_sources_and_topics(services):
    for name in ("worker", "cpu-model-worker", "gpu-model-worker", "api-server", "setup"):
        named = {services[name]["environment"][f"CAUSAL_ETL_{file}"] for file in ("SOURCES", "TOPICS")}
        assert {config["target"] for config in services[name]["configs"]} == named


def test_no_password_has_a_default(compose, env_file):
    for name in re.findall(r"^(\w+_(?:PASSWORD|KEY))=", env_file.read_text(), re.MULTILINE):
        with pytest.raises(subprocess.CalledProcessError) as refusal:
            compose(**{name: ""})
        assert b"run docker/make-env" in refusal.value.stderr
    with pytest.raises(subprocess.CalledProcessError):
        compose(env_file=os.devnull)


def test_passwords_are_private_and_never_overwritten(root, env_file):
    before = env_file.read_text()
    assert subprocess.run([root / "docker/make-env", env_file], capture_output=True).returncode == 1
    assert env_file.read_text() == before
    assert stat.S_IMODE(env_file.stat().st_mode) == 0o600
