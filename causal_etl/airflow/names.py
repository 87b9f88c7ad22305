"""What the DAGs expect to find in Airflow."""

GPU_QUEUE = "gpu"
GPU_POOL = "gpu"
TRAINING_POOL = "gpu_training"
WAREHOUSE_CONNECTION = "causal_warehouse"
RELATIONS_ASSET = "causal_relations"

INGEST_DAGS = ("causal_news_daily", "causal_news_latest", "causal_news_range")
DAG_IDS = (*INGEST_DAGS, "causal_cleanup", "causal_digest", "retrain_classifier", "retrain_extractor")
