"""Running a Great Expectations suite over a batch of rows, and telling which rows failed and why."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class Check(NamedTuple):
    """One expectation on one column, and how to describe a row that fails it."""

    reason: str
    detail: str
    column: str
    expectation: str  # the name of a class in great_expectations.expectations
    arguments: dict[str, Any]


class Outcome(NamedTuple):
    checked: int
    failures: dict[int, Check]  # the first rule that each failing row broke, by the row's index
    suite: Any
    result: Any


def between(column: str, low: float | None, high: float | None, reason: str, detail: str) -> Check:
    return Check(reason, detail, column, "ExpectColumnValuesToBeBetween", {"min_value": low, "max_value": high})


def one_of(column: str, values: Sequence[object], reason: str, detail: str) -> Check:
    return Check(reason, detail, column, "ExpectColumnValuesToBeInSet", {"value_set": list(values)})


def holds(column: str, reason: str, detail: str) -> Check:
    return one_of(column, [True], reason, detail)


def present(column: str, reason: str, detail: str) -> Check:
    """The other rules let nulls pass."""
    return Check(reason, detail, column, "ExpectColumnValuesToNotBeNull", {})


def import_great_expectations() -> Any:
    """It takes seconds, which a run with nothing to check should not spend."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    logging.getLogger("great_expectations").setLevel(logging.WARNING)  # or its import fills a task's log
    import great_expectations

    return great_expectations


@dataclass(frozen=True, slots=True)
class Suite:
    name: str
    rules: tuple[Check, ...]

    def check(self, rows: Sequence[Mapping[str, Any]]) -> Outcome:
        """Rows hold measurements and never an article's text, which must not reach the Data Docs."""
        gx = import_great_expectations()
        import pandas as pd
        from great_expectations.data_context.types import base

        config = base.DataContextConfig(
            analytics_enabled=False,
            progress_bars=base.ProgressBarsConfig(globally=False),
            store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        )
        asset = (
            gx.get_context(config, mode="ephemeral").data_sources.add_pandas("pipeline").add_dataframe_asset(self.name)
        )
        batch = asset.add_batch_definition_whole_dataframe("batch").get_batch({"dataframe": pd.DataFrame(rows)})
        expectations = [
            getattr(gx.expectations, rule.expectation)(column=rule.column, meta={"rule": number}, **rule.arguments)
            for number, rule in enumerate(self.rules)
        ]
        suite = gx.ExpectationSuite(name=self.name, expectations=expectations)
        result = batch.validate(suite, result_format="COMPLETE")  # no other format lists every failing row

        failures: dict[int, Check] = {}
        by_rule = {each.expectation_config.meta["rule"]: each for each in result.results if each.expectation_config}
        for number, each in sorted(by_rule.items()):
            rule = self.rules[number]
            failing = each.result.get("unexpected_index_list", [])
            if not each.success and not failing:
                raise RuntimeError(f"Could not check {self.name}.{rule.column}: {each.exception_info}")
            failures = dict.fromkeys(failing, rule) | failures
        return Outcome(len(rows), failures, suite, result)
