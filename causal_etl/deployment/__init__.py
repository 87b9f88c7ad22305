"""Setting up an Airflow deployment for the DAGs, and checking one."""
