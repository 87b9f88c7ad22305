"""PostgreSQL and Airflow on one machine, with no Docker and no root."""
