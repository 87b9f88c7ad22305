"""What knows of Airflow: tasks, connections, set-up, and the embedded services."""
