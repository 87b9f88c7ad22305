"""Keys apart from identities, a bounded search for copies, what was left unread, and dates that were too early."""

from pathlib import Path

from alembic import op
from sqlalchemy import text

revision = "0009"
down_revision = "0008"

# EDGAR posts what it accepts after 17:30 on the next business day. Ownership reports may come until 22:00.
POSTED_NEXT_DAY = text("""
    UPDATE causal.documents SET published_at = (
        SELECT min(day + time '06:00') AT TIME ZONE 'America/New_York'
        FROM generate_series(1, 7) AS later, LATERAL (
            SELECT CAST(published_at AT TIME ZONE 'America/New_York' AS date) + later
        ) next (day)
        WHERE extract(isodow FROM day) < 6 AND day <> ALL (CAST(:holidays AS date[]))
    )
    WHERE publisher = 'SEC EDGAR' AND published_precision = 'time' AND global_id ~ '^[0-9]{10}-[0-9]{2}-[0-9]{6}'
        AND CAST(published_at AT TIME ZONE 'America/New_York' AS time) > '17:30'
        AND coalesce(form, '') !~ '^([345]|144|(SC|SCHEDULE) 13[DG])(/A)?$'
""")


def upgrade() -> None:
    op.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
    connection = op.get_bind()
    if connection.scalar(text("SELECT EXISTS (SELECT FROM causal.documents WHERE publisher = 'SEC EDGAR')")):
        from pandas.tseries.holiday import USFederalHolidayCalendar  # slow to import

        holidays = USFederalHolidayCalendar().holidays("1993-01-01", "2050-01-01")
        connection.execute(POSTED_NEXT_DAY, {"holidays": list(holidays.date)})
