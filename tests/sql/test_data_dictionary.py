from pathlib import Path

from sqlalchemy import text

DICTIONARY = Path(__file__).parents[2] / "docs" / "data-dictionary.md"
COLUMNS = text("""
    SELECT format('| `%s` | %s | %s |', attname, replace(format_type(atttypid, NULL), 'timestamp with time zone',
        'timestamptz'), col_description(attrelid, attnum))
    FROM unnest('{
        causal.cause_effects, causal.entities, causal.topics, causal.driver_trends, causal.topic_trends,
        causal.daily_signals, causal.coverage
    }'::regclass[]) WITH ORDINALITY v (oid, n)
    JOIN pg_attribute ON attrelid = v.oid
    ORDER BY n, attnum
""")


def test_the_dictionary_says_what_the_database_says(engine):
    columns = DICTIONARY.read_text(encoding="utf-8").partition("## Vocabulary")[0]
    with engine.connect() as connection:
        assert [line for line in columns.splitlines() if line.startswith("| `")] == connection.scalars(COLUMNS).all()
