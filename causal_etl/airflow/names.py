"""What the DAGs expect to find in Airflow."""

GPU_QUEUE = "gpu"
GPU_POOL = "gpu"
TRAINING_POOL = "gpu_training"
WAREHOUSE_CONNECTION = "causal_warehouse"
RELATIONS_ASSET = "causal_relations"
