"""A boto3 client for S3, set up from an Airflow connection or else from the environment."""

from typing import Any

from causal_etl import retrying
from causal_etl.connections import find_connection


def s3_client(connection: str | None, endpoint_url: str | None) -> Any:
    """A connection has the same fields as in Airflow's Amazon provider."""
    import boto3
    from botocore.config import Config

    config = Config(
        connect_timeout=retrying.CONNECT_SECONDS,
        read_timeout=retrying.READ_SECONDS,
        retries={"mode": "standard", "total_max_attempts": retrying.ATTEMPTS},
        request_checksum_calculation="when_required",  # some S3-compatible stores refuse checksum trailers
        # AWS_ENDPOINT_URL may name the deployment's own store, and a connection that names no endpoint means Amazon.
        ignore_configured_endpoint_urls=bool(connection),
    )
    if not connection:
        return boto3.Session().client("s3", config=config, endpoint_url=endpoint_url)

    found = find_connection(connection)
    extra = found.extra_dejson
    session = boto3.Session(
        aws_access_key_id=found.login or extra.get("aws_access_key_id"),
        aws_secret_access_key=found.password or extra.get("aws_secret_access_key"),
        aws_session_token=extra.get("aws_session_token"),
        region_name=extra.get("region_name"),
        profile_name=extra.get("profile_name"),
    )

    def client(session: Any, service: str, endpoint_url: str | None = None) -> Any:
        own = extra.get("service_config", {}).get(service, {}).get("endpoint_url")
        endpoint_url = endpoint_url or own or extra.get("endpoint_url")
        return session.client(service, config=config, endpoint_url=endpoint_url, verify=extra.get("verify"))

    if role := extra.get("role_arn"):
        arguments = {"RoleArn": role, "RoleSessionName": "causal-etl", **extra.get("assume_role_kwargs", {})}
        session = _in_role(client(session, "sts"), arguments, session.region_name)
    return client(session, "s3", endpoint_url)


def _in_role(sts: Any, arguments: dict[str, Any], region: str | None) -> Any:
    """A session that renews the role's credentials, since a backfill can outlast them."""
    import boto3
    from botocore.credentials import DeferredRefreshableCredentials
    from botocore.session import Session

    def assume() -> dict[str, str]:
        granted = sts.assume_role(**arguments)["Credentials"]
        return {
            "access_key": granted["AccessKeyId"],
            "secret_key": granted["SecretAccessKey"],
            "token": granted["SessionToken"],
            "expiry_time": granted["Expiration"].isoformat(),
        }

    session = Session()
    session._credentials = DeferredRefreshableCredentials(assume, "assume-role")  # botocore has no public way
    return boto3.Session(botocore_session=session, region_name=region)
