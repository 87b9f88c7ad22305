"""However files are edited, the views hold the latest text of every article that they ever gave, and nothing else."""

import shutil
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import count, product
from pathlib import Path
from random import Random

import pytest

from causal_etl.sources import folder
from tests.pipeline.harness import CAUSES

TWO_DAYS = Path(__file__).with_name("two-days")
LATEST = """
    SELECT DISTINCT ON (identity) text FROM causal.documents ORDER BY identity, revision DESC
"""
SYLLABLES = ("bar", "cor", "del", "fen", "gul", "hov", "jun", "kel", "lom", "mir", "nuv", "pel")
WAYS_TO_NAME_A_ROW = {
    "no id": lambda row, place: {},
    "row number": lambda row, place: {"id": place + 1},
    "reused id": lambda row, place: {"id": 10 + row.slot},
    "own id": lambda row, place: {"id": f"n-{row.company}"},
    "own url": lambda row, place: {"url": f"https://news.example/{row.company}"},
    "standing url": lambda row, place: {"url": "https://news.example/live"},
}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(folder, "SETTLE_SECONDS", 0)


@dataclass(frozen=True)
class Row:
    company: str
    slot: int
    day: date
    cause: str
    percent: int

    @property
    def text(self):
        return f"{self.company} sales fell {self.percent}% because {self.cause}."


@dataclass
class History:
    """One file, and what should be shown of all that it has held."""

    way: str
    chance: Random
    companies: list
    day: date = date(2024, 1, 15)
    slots: count = field(default_factory=count)
    rows: list = field(default_factory=list)
    latest: dict = field(default_factory=dict)
    is_cut: bool = False

    def news(self):
        return Row(
            self.companies.pop(), next(self.slots), self.day, self.chance.choice(CAUSES), self.chance.randint(2, 4)
        )

    def edit(self):
        if self.is_cut:
            self.is_cut = False
        elif self.rows:
            edits = [self.insert, self.correct, self.correct, self.remove, self.shuffle, self.overwrite, self.pause]
            self.chance.choice(edits)()
        else:
            self.overwrite()
        self.latest |= {row.company: row.text for row in self.rows}

    def insert(self):
        self.rows.insert(self.chance.randint(0, len(self.rows)), self.news())

    def correct(self):
        place = self.chance.randrange(len(self.rows))
        self.rows[place] = replace(self.rows[place], percent=self.chance.randint(2, 4))  # at times back to what it was
        if self.chance.random() < 0.5:
            self.insert()

    def remove(self):
        self.rows.pop(self.chance.randrange(len(self.rows)))

    def shuffle(self):
        self.chance.shuffle(self.rows)

    def overwrite(self):
        self.day += timedelta(days=self.chance.randint(0, 1))
        self.slots = count()
        self.rows = [self.news() for _ in range(self.chance.randint(1, 3))]

    def pause(self):
        self.rows.append(self.news())
        self.is_cut = True

    def write(self, inbox):
        name = WAYS_TO_NAME_A_ROW[self.way]
        records = [name(row, place) | {"date": row.day, "headline": row.text} for place, row in enumerate(self.rows)]
        if records:
            content = "\n".join(",".join(map(str, line)) for line in (records[0], *(each.values() for each in records)))
            (inbox / f"{self.way}.csv").write_text(content[: -self.chance.randint(2, 25)] if self.is_cut else content)


@pytest.mark.parametrize("seed", range(2))
def test_random_histories_of_edits(pipeline, seed):
    chance = Random(seed)
    companies = ["".join(parts).title() for parts in product(SYLLABLES, repeat=3)]
    chance.shuffle(companies)
    histories = [History(way, chance, companies) for way in WAYS_TO_NAME_A_ROW]
    pipeline.inbox.mkdir()
    for step in range(15):
        for history in histories:
            if step < 14 or history.is_cut:
                history.edit()
                history.write(pipeline.inbox)
        pipeline.run() if step % 7 == 0 else pipeline.ingest()
        unfinished = tuple(history.rows[-1].company for history in histories if history.is_cut)
        expected = sorted(text for history in histories for text in history.latest.values())
        shown = [text for text in pipeline.column(LATEST) if not text.startswith(unfinished)]
        assert sorted(shown) == [text for text in expected if not text.startswith(unfinished)], step
    assert sorted(pipeline.column("SELECT quote FROM causal.cause_effects")) == expected


def test_two_days_through_one_folder(pipeline):
    for day in ("day1", "day2"):
        shutil.copytree(TWO_DAYS / day, pipeline.inbox, dirs_exist_ok=True)
        pipeline.ingest()
    texts = pipeline.column(LATEST)
    assert sorted(text.split()[0] for text in texts) == [
        "Acme", "Brill", "Brill", "Cocoa", "Copper", "Euro", "Gold", "Lead", "Nickel", "Oil", "Quillon", "Quillon",
        "Stocks", "Stocks", "Sugar", "Tin", "Vex", "Wex", "Wheat", "Yen", "Zinc",
    ]  # fmt: skip
    assert {"Acme profit fell 5% because costs rose", "Vex fell 3% because tariffs rose"} <= set(texts)
    pipeline.run()
    assert pipeline.rows("SELECT effect, copies FROM causal.cause_effects WHERE title = 'Quillon warns'") == [
        ("Quillon margins fell", 2)
    ]
