"""What other files said of a document, so that correcting its own file does not erase it."""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.execute("""
        ALTER TABLE causal.documents ADD COLUMN tickers_elsewhere text[];
        COMMENT ON COLUMN causal.documents.tickers_elsewhere
            IS 'Those of its tickers that other files list for the same text. Null if no other file has it.';
    """)
