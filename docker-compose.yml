# Airflow on Celery, with workers that share no disk. Run docker/make-env once, then:
#   docker compose up --build --wait
# Models run on the CPU, or with COMPOSE_PROFILES=gpu in .env on an NVIDIA GPU.
name: causal-news-etl

x-health: &health
  interval: 15s
  timeout: 60s
  retries: 5
  start_period: 3m

x-logging: &logging
  driver: local # rotates, which Docker's default driver does not

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: causal
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?run docker/make-env}

x-environment: &environment
  <<: *s3-keys
  AWS_ENDPOINT_URL_S3: http://s3:8333
  AWS_DEFAULT_REGION: us-east-1
  CAUSAL_ETL_DATABASE_URL: postgresql://causal:${POSTGRES_PASSWORD:?run docker/make-env}@postgres:5432/causal
  CAUSAL_ETL_RAW_STORE: s3://causal/raw
  CAUSAL_ETL_REGISTRY: s3://causal/models
  CAUSAL_ETL_DATA_DOCS: s3://causal/data-docs
  CAUSAL_ETL_LABELS: s3://causal/labels
  CAUSAL_ETL_SOURCES: /etc/causal-etl/sources.toml
  CAUSAL_ETL_TOPICS: /etc/causal-etl/topics.toml
  CAUSAL_ETL_BATCH_SIZE: ${CAUSAL_ETL_BATCH_SIZE:-${COMPOSE_PROFILES:-cpu}}
  CAUSAL_ETL_NOTIFIER: ${CAUSAL_ETL_NOTIFIER:-}
  CAUSAL_ETL_DIGEST_NOTIFIER: ${CAUSAL_ETL_DIGEST_NOTIFIER:-}
  CAUSAL_ETL_DIGEST_SCHEDULE: ${CAUSAL_ETL_DIGEST_SCHEDULE:-}
  AIRFLOW__API__SECRET_KEY: ${SESSION_KEY:?run docker/make-env}
  AIRFLOW__API_AUTH__JWT_SECRET: ${TOKEN_KEY:?run docker/make-env}
  AIRFLOW__CELERY__BROKER_URL: redis://:${VALKEY_PASSWORD:?run docker/make-env}@valkey:6379/0
  AIRFLOW__CORE__AUTH_MANAGER: airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager
  AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: "false"
  AIRFLOW__CORE__DAGS_FOLDER: /opt/causal-etl/dags
  AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
  AIRFLOW__CORE__EXECUTOR: CeleryExecutor
  AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?run docker/make-env}
  AIRFLOW__CORE__HOSTNAME_CALLABLE: airflow.utils.net.get_host_ip_address # where the UI fetches a worker's logs
  AIRFLOW__CORE__LOAD_EXAMPLES: "false"
  AIRFLOW__CORE__PLUGINS_FOLDER: /opt/causal-etl/plugins
  AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL: 600 # the DAG files change only with the image
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://causal:${POSTGRES_PASSWORD}@postgres:5432/airflow

x-airflow: &airflow
  build: .
  init: true
  logging: *logging
  restart: unless-stopped
  environment: *environment
  configs:
    - { source: sources, target: /etc/causal-etl/sources.toml }
    - { source: topics, target: /etc/causal-etl/topics.toml }
  depends_on:
    setup: { condition: service_completed_successfully }

x-worker: &worker
  <<: *airflow
  stop_grace_period: 10m # a stopping worker finishes the tasks it has
  depends_on:
    api-server: { condition: service_healthy }
  healthcheck:
    <<: *health
    interval: 60s
    test: celery --broker "$$AIRFLOW__CELERY__BROKER_URL" inspect ping --timeout 10 --destination "celery@$$(hostname)"

services:
  postgres:
    image: postgres:17.10-bookworm
    restart: unless-stopped
    logging: *logging
    shm_size: 1g
    environment:
      POSTGRES_USER: causal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
      POSTGRES_DB: causal
    configs: [{ source: airflow-database, target: /docker-entrypoint-initdb.d/airflow.sql }]
    volumes: [postgres:/var/lib/postgresql/data]
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    healthcheck:
      <<: *health
      test: pg_isready --host 127.0.0.1 --username causal

  valkey:
    image: valkey/valkey:9.1.0-alpine
    restart: unless-stopped
    logging: *logging
    command: valkey-server /etc/valkey.conf
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD}
    configs: [{ source: valkey, target: /etc/valkey.conf }]
    volumes: [valkey:/data]
    healthcheck:
      <<: *health
      test: valkey-cli ping | grep PONG

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    logging: *logging
    # Only the S3 gateway asks for keys, so everything else listens inside the container alone.
    command: >-
      server -dir=/data -ip=127.0.0.1 -volume.max=0 -master.volumeSizeLimitMB=1024
      -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.port.iceberg=0
    environment: *s3-keys
    volumes: [s3:/data]
    ports: ["127.0.0.1:${S3_PORT:-8333}:8333"]
    healthcheck:
      <<: *health
      test: wget -q -O /dev/null http://127.0.0.1:8333/healthz

  setup:
    <<: *airflow
    restart: "no"
    # With no more slots than the workers have, tasks wait in the scheduler, which goes by priority, and not in Celery.
    command: causal-etl setup --migrate-airflow --create-buckets --worker-slots ${WORKER_SLOTS:-4}
    environment:
      <<: *environment
      CAUSAL_ETL_ADMIN_PASSWORD: ${ADMIN_PASSWORD:?run docker/make-env}
      CAUSAL_ETL_ANALYST_PASSWORD: ${ANALYST_PASSWORD:?run docker/make-env}
    depends_on:
      postgres: { condition: service_healthy }
      valkey: { condition: service_healthy }
      s3: { condition: service_healthy }

  api-server:
    <<: *airflow
    command: airflow api-server
    ports: ["127.0.0.1:${AIRFLOW_PORT:-8080}:8080"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/api/v2/monitor/health')"]

  scheduler:
    <<: *airflow
    command: airflow scheduler
    healthcheck:
      <<: *health
      interval: 60s
      test: airflow jobs check --job-type SchedulerJob --local

  dag-processor:
    <<: *airflow
    command: airflow dag-processor
    healthcheck:
      <<: *health
      interval: 60s
      test: airflow jobs check --job-type DagProcessorJob --local

  housekeeping:
    <<: *airflow
    command: python -m causal_etl.airflow.housekeeping

  worker:
    <<: *worker
    command: python -m causal_etl.airflow.preloaded celery worker --queues default --concurrency 4

  cpu-model-worker:
    <<: *worker
    profiles: [cpu]
    build: { context: ., args: { EXTRAS: "${CPU_WORKER_EXTRAS:-}" } }
    command: python -m causal_etl.airflow.preloaded celery worker --queues gpu --concurrency 3

  gpu-setup:
    <<: *airflow
    profiles: [gpu]
    restart: "no"
    command: causal-etl setup --model ensemble

  gpu-model-worker:
    <<: *worker
    profiles: [gpu]
    build: { context: ., args: { EXTRAS: --extra torch } }
    command: python -m causal_etl.airflow.preloaded celery worker --queues gpu --concurrency 3
    volumes: [encoders:/home/airflow/.cache]
    depends_on:
      api-server: { condition: service_healthy }
      gpu-setup: { condition: service_completed_successfully }
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

configs:
  sources:
    file: docker/sources.toml
  topics:
    file: docker/topics.toml
  airflow-database:
    content: CREATE DATABASE airflow;
  valkey:
    content: |
      requirepass ${VALKEY_PASSWORD}
      appendonly yes

volumes:
  postgres:
  valkey:
  s3:
  encoders:
