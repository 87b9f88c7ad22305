import json
import os

from sqlalchemy import text

from causal_etl.airflow import logs
from causal_etl.models.registry import cleaning, store

MODEL = text("INSERT INTO causal.models VALUES (:version, 'fast', '', :location, '{}')")
RETRAINING = text("""
    INSERT INTO causal.retrainings (part, snapshot, sentences, active_version, parent_version, report, finished_at)
    VALUES ('classifier', '', 1, 'first', 'first', :report, now() - :days * interval '1 day')
""")


def test_only_old_candidates_that_were_never_active_are_deleted(engine, home):
    with engine.begin() as connection:
        for version in ("first", "added", "rolled-back", "rejected", "rejected-lately"):
            (home / "models" / version).mkdir(parents=True)
            (store.downloads() / version).mkdir(parents=True)
            connection.execute(MODEL, {"version": version, "location": store.location_of(version)})
        for version, days in {"rolled-back": 99, "rejected": 31, "rejected-lately": 29}.items():
            connection.execute(RETRAINING, {"report": json.dumps([{"candidate": version}]), "days": days})
        for version in ("first", "rolled-back", "first"):
            connection.execute(
                text("INSERT INTO causal.activations VALUES (DEFAULT, :version, '')"), {"version": version}
            )

    assert list(cleaning.delete_unused_candidates(engine, days=30)) == ["rejected"]
    assert sorted(path.name for path in (home / "models").iterdir()) == [
        "added",
        "first",
        "rejected-lately",
        "rolled-back",
    ]
    assert len(list(cleaning.delete_stale_downloads(engine))) == 4
    assert [path.name for path in store.downloads().iterdir()] == ["first"]


def test_old_logs_go_with_their_folders_and_nothing_else_does(tmp_path):
    for name in ("old/task/1.log", "mixed/1.log", "mixed/notes.txt", "new/1.log"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for path in tmp_path.glob("[om]*/**/*"):
        os.utime(path, (0, 0))
    os.utime(tmp_path / "old", (0, 0))
    assert logs.delete_old(tmp_path, days=30) == 2
    assert {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*")} == {
        "mixed",
        "mixed/notes.txt",
        "new",
        "new/1.log",
    }


def test_a_large_log_starts_afresh_under_its_writer(tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "LARGEST_BYTES", 3)
    with (tmp_path / "scheduler.log").open("ab", buffering=0) as writer:
        writer.write(b"earlier")
        logs.rotate(tmp_path / "scheduler.log")
        writer.write(b"later")
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == ["later", "earlier"]
