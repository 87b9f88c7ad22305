"""The pipeline's tables: models, runs, files, documents, extractions, relations, quarantine and staging."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy import BigInteger, Boolean, CheckConstraint, Date, Double, Integer, Text, UniqueConstraint
from sqlalchemy.dialects.postgresql import ARRAY, JSONB, TIMESTAMP

revision = "0001"
down_revision = None

Time = TIMESTAMP(timezone=True)
NOW = sa.text("now()")


def upgrade() -> None:
    create_models()
    create_runs()
    create_files()
    create_documents()
    create_relations()
    create_quarantine()
    create_staging()


def create_models() -> None:
    table(
        "models",
        "Every model that has been registered.",
        column("version", Text, "The model's name and the start of its checksum.", primary_key=True),
        column("name", Text, "The model's family, such as fast or ensemble."),
        column("checksum", Text, "Checksum of the model's files. Files that do not match it are refused."),
        column("location", Text, "A shipped model's name, a folder, or an s3:// URL."),
        column("manifest", JSONB, "The model's recipe, data hashes, metrics and thresholds."),
        column("registered_at", Time, "When the model was registered.", server_default=NOW),
    )
    table(
        "activations",
        "The history of the active model. The row with the highest activation_id names the active one.",
        key("activation_id", "Identifies the activation, and orders them."),
        column("model_version", Text, "The model that became active.", to("models.version")),
        column("reason", Text, "Why it became active."),
        column("activated_at", Time, "When it became active.", server_default=sa.text("clock_timestamp()")),
    )


def create_runs() -> None:
    table(
        "runs",
        "One run of an ingest DAG, with its counts.",
        key("run_id", "Identifies the run."),
        column("dag_id", Text, "The DAG."),
        column("airflow_run_id", Text, "The run's id in Airflow."),
        optional("day", Date, "The UTC day that a daily run covers. Null for other runs."),
        optional("model_version", Text, "The model that the run is pinned to, once planned.", to("models.version")),
        column("state", Text, "running, success or failed.", server_default="running"),
        optional("error", Text, "Why the run failed."),
        column("started_at", Time, "When the run last started.", server_default=NOW),
        optional("finished_at", Time, "When the run ended."),
        *record_counts(),
        count("planned", "Documents that were waiting for a model when the run was planned."),
        count("extracted", "Documents whose extraction this run loaded."),
        count("relations", "Relations that this run loaded."),
        optional("data_docs", Text, "The path or s3:// URL of the run's Data Docs. Null once they expire."),
        UniqueConstraint("dag_id", "airflow_run_id"),
        CheckConstraint("state IN ('running', 'success', 'failed')"),
    )
    table(
        "intakes",
        "How each source fared in each run.",
        column("run_id", BigInteger, "The run.", owned_by("runs.run_id"), primary_key=True),
        column("source", Text, "The source's name.", primary_key=True),
        column("state", Text, "running, success or failed.", server_default="running"),
        optional("message", Text, "Why the source failed, or a note from it."),
        CheckConstraint("state IN ('running', 'success', 'failed')"),
    )
    table(
        "validations",
        "Each batch that Great Expectations checked.",
        column("run_id", BigInteger, "The run.", owned_by("runs.run_id"), index=True),
        column("suite", Text, "documents or relations."),
        column("checked", Integer, "Rows in the batch."),
        column("failed", Integer, "Rows that failed an expectation."),
        column("page", Text, "The batch's report, relative to the run's Data Docs."),
        column("validated_at", Time, "When it was checked.", server_default=NOW),
    )


def create_files() -> None:
    table(
        "files",
        "Each reading of a file, feed or filing. It counts as taken only once all its records have committed.",
        key("file_id", "Identifies the reading."),
        column("run_id", BigInteger, "The run that read it.", to("runs.run_id"), index=True),
        column("source", Text, "The source's name."),
        column("origin", Text, "The file's key within its source: a path, an object key or a URL."),
        column("fingerprint", Text, "What the source says of this version, such as an ETag."),
        column("name", Text, "The file name or URL that the readers were given."),
        column("options", JSONB, "The reading options that differ from the defaults."),
        column("raw_hash", Text, "SHA-256 of the bytes, and their key in the raw store.", index=True),
        column("rolling", Boolean, "True for a feed, whose later versions do not replace its earlier ones."),
        column("seen_at", Time, "When the bytes were received.", server_default=NOW),
        optional("taken_at", Time, "When its last record committed. Null until then."),
        *record_counts(),
    )
    op.create_index("ix_causal_files_origin", "files", ["source", "origin"], schema="causal")


def create_documents() -> None:
    table(
        "documents",
        "One row for each revision of an article or filing.",
        key("document_id", "Identifies this revision."),
        column("identity", Text, "Shared by all revisions of a document: a hash of its global id, or its file and id."),
        column(
            "revision", Integer, "From 1, by the source's update time, else by when it was seen.", server_default="1"
        ),
        column("text_hash", Text, "SHA-256 of the text."),
        column("external_id", Text, "The document's id as in its file."),
        optional("global_id", Text, "The URL, guid or accession number that identifies it across files."),
        column("source", Text, "The source that first gave this revision."),
        column("file_id", BigInteger, "The file that it was read from.", to("files.file_id"), index=True),
        column("position", Text, "Where in that file."),
        column("run_id", BigInteger, "The run that loaded it.", to("runs.run_id"), index=True),
        column("text", Text, "The normalised text. Every offset counts code points in it, from 0."),
        column("characters", Integer, "The length of the text.", sa.Computed("char_length(text)", persisted=True)),
        optional("title", Text, "The headline."),
        optional("url", Text, "Where it was published."),
        optional("publisher", Text, "Who published it, or the wire that it credits."),
        optional("published_at", Time, "When it was published. Null if unknown."),
        optional("published_precision", Text, "time, or day when only the date is known."),
        optional("updated_at", Time, "The latest update time that a source gave for this text."),
        optional("first_updated_at", Time, "The earliest such time. Null if the text first came with none."),
        column("first_seen_at", Time, "When this text was first received."),
        optional("restored_at", Time, "When its file went back to this text after holding another."),
        column(
            "day",
            Date,
            "The UTC day of publication, else the day it was first seen.",
            sa.Computed("(coalesce(published_at, first_seen_at) AT TIME ZONE 'UTC')::date", persisted=True),
            index=True,
        ),
        column("tickers", ARRAY(Text), "The tickers that the source lists for it."),
        optional("form", Text, "A filing's form, such as 10-K."),
        optional("company", Text, "The filer's name."),
        optional("cik", BigInteger, "The filer's SEC Central Index Key."),
        optional("sic", Integer, "The filer's SIC industry code."),
        optional("period", Text, "The fiscal period that a filing reports on."),
        column("sections", JSONB, "Where each section starts, with its name and heading."),
        UniqueConstraint("identity", "text_hash"),
        CheckConstraint("text <> ''"),
        CheckConstraint("published_precision IN ('time', 'day')"),
        CheckConstraint("(published_at IS NULL) = (published_precision IS NULL)"),
    )


def create_relations() -> None:
    table(
        "extractions",
        "One model's pass over one revision. It exists even when the model found nothing.",
        key("extraction_id", "Identifies the extraction."),
        column("document_id", BigInteger, "The revision.", owned_by("documents.document_id")),
        column("model_version", Text, "The model.", to("models.version")),
        column("run_id", BigInteger, "The run that loaded it.", to("runs.run_id")),
        column("extracted_at", Time, "When it was loaded.", server_default=NOW),
        UniqueConstraint("document_id", "model_version"),
    )
    table(
        "relations",
        "What the models found, before feedback. Offsets count code points in documents.text, from 0.",
        key("relation_id", "Identifies the relation."),
        column("extraction_id", BigInteger, "Its extraction.", owned_by("extractions.extraction_id"), index=True),
        column("kind", Text, "stated (the sentence gives the reason) or quantified (the effect is a figure)."),
        column("cause", Text, "The cause, as written."),
        column("effect", Text, "The effect, as written."),
        optional("signal", Text, "The words that link them, such as due to."),
        column("cause_start", Integer, "Offset of the cause's first character."),
        column("cause_end", Integer, "Offset just past the cause."),
        column("effect_start", Integer, "Offset of the effect's first character."),
        column("effect_end", Integer, "Offset just past the effect."),
        optional("signal_start", Integer, "Offset of the signal's first character."),
        optional("signal_end", Integer, "Offset just past the signal."),
        column("quote_start", Integer, "Offset of the whole sentences that hold both spans."),
        column("quote_end", Integer, "Offset just past those sentences."),
        optional("previous_start", Integer, "Offset of the sentence before the quote."),
        optional("previous_end", Integer, "Offset just past that sentence."),
        optional("modality", Text, "actual, forecast, hypothetical or negated."),
        optional("role", Text, "drives, or offsets when the cause worked against the effect."),
        optional("direction", Text, "Which way the effect moved: up, down or none."),
        optional("metric", Text, "What the effect is about, such as revenue or margin."),
        column("drivers", ARRAY(Text), "What the cause is about, such as demand or currency."),
        column("confidence", Double, "The model's estimate, from 0 to 1, that the relation is right."),
        column("repeats_stated", Boolean, "True for a quantified relation that a stated one already covers."),
        CheckConstraint("kind IN ('stated', 'quantified')"),
        CheckConstraint("modality IN ('actual', 'forecast', 'hypothetical', 'negated')"),
        CheckConstraint("role IN ('drives', 'offsets')"),
        CheckConstraint("direction IN ('up', 'down', 'none')"),
        CheckConstraint("confidence BETWEEN 0 AND 1"),
        CheckConstraint("cause <> '' AND char_length(cause) = cause_end - cause_start"),
        CheckConstraint("effect <> '' AND char_length(effect) = effect_end - effect_start"),
        CheckConstraint("cause_end <= effect_start OR effect_end <= cause_start"),
        CheckConstraint("quote_start BETWEEN 0 AND least(cause_start, effect_start)"),
        CheckConstraint("quote_end >= greatest(cause_end, effect_end)"),
    )


def create_quarantine() -> None:
    table(
        "quarantine",
        "Records that were set aside. A row leaves when its record is replayed.",
        key("quarantine_id", "Identifies the row."),
        column("run_id", BigInteger, "The run that set it aside.", to("runs.run_id"), index=True),
        column("stage", Text, "read or validate for a record; model or relations for a loaded document."),
        column("reason", Text, "A short code to count by, such as bad_json."),
        column("detail", Text, "What was wrong."),
        column("source", Text, "The source that it came from."),
        column("origin", Text, "The file that it came from."),
        column("position", Text, "Where in that file."),
        optional("url", Text, "The record's URL, if it got far enough to have one."),
        optional("publisher", Text, "The record's publisher, likewise."),
        column("excerpt", Text, "The start of the record."),
        column("file_id", BigInteger, "That file's reading.", owned_by("files.file_id"), index=True),
        optional("document_id", BigInteger, "The document, if loaded.", owned_by("documents.document_id"), index=True),
        optional("model_version", Text, "The model that failed on it.", to("models.version")),
        column("quarantined_at", Time, "When it was set aside.", server_default=NOW),
        optional("superseded_at", Time, "When a newer version of its file was taken. Null while it is outstanding."),
        CheckConstraint("stage IN ('read', 'validate', 'model', 'relations')"),
        CheckConstraint("(stage IN ('model', 'relations')) = (document_id IS NOT NULL)"),
    )


def create_staging() -> None:
    table(
        "batches",
        "The documents that each mapped task of a run works on.",
        column("run_id", BigInteger, "The run.", owned_by("runs.run_id"), primary_key=True),
        column("batch", Integer, "The batch's number within the run.", primary_key=True),
        column("document_ids", ARRAY(BigInteger), "Its documents."),
    )
    table(
        "staging",
        "A model's results on their way between tasks. A row leaves when its extraction is loaded.",
        column("document_id", BigInteger, "The revision.", owned_by("documents.document_id"), primary_key=True),
        column("model_version", Text, "The model.", to("models.version"), primary_key=True),
        column("candidates", JSONB, "The sentences that the classifier passed on."),
        optional("relations", JSONB, "What the extractors found. Null until they have run."),
    )
    table(
        "claims",
        "Work in progress. A claim that outlives its database session shows that a worker died on that work.",
        column("work", Text, "The file or document.", index=True),
        column("backend", Integer, "The process id of the worker's database session."),
        prefixes=["UNLOGGED"],
    )


def record_counts() -> list[sa.schema.SchemaItem]:
    return [
        count("read", "Records read: new + unchanged + quarantined."),
        count("new", "Records that became a document or a revision."),
        count("unchanged", "Records whose text was already loaded."),
        count("quarantined", "Records that were set aside."),
        CheckConstraint("read = new + unchanged + quarantined"),
    ]


def table(name: str, comment: str, *parts: sa.schema.SchemaItem, **options: Any) -> None:
    op.create_table(name, *parts, schema="causal", comment=comment, **options)


def column(name: str, kind: Any, comment: str, *parts: Any, nullable: bool = False, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *parts, comment=comment, nullable=nullable, **options)


def optional(name: str, kind: Any, comment: str, *parts: Any, **options: Any) -> sa.Column[Any]:
    return column(name, kind, comment, *parts, nullable=True, **options)


def key(name: str, comment: str) -> sa.Column[Any]:
    return column(name, BigInteger, comment, sa.Identity(), primary_key=True)


def count(name: str, comment: str) -> sa.Column[Any]:
    return column(name, BigInteger, comment, server_default="0")


def to(target: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"causal.{target}")


def owned_by(target: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"causal.{target}", ondelete="CASCADE")
