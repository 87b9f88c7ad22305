"""The PostgreSQL warehouse: its connection, its migrations, and the writes that keep its rows right."""
