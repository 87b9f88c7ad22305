"""The Analyst role and the first two accounts, in Airflow's FAB auth manager."""

import os
from collections.abc import Iterator

from causal_etl.airflow.names import DAG_IDS

FAB_AUTH_MANAGER = "airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager"
ACCOUNTS = {"admin": "Admin", "analyst": "Analyst"}  # and their roles

# The rights on all DAGs, which an analyst has on ours alone. Editing is needed for a backfill, and for feedback.
DAG_RIGHTS = [("can_read", "DAGs"), ("can_edit", "DAGs")]
# On top of a Viewer's rights, and nothing that deletes.
ANALYST_RIGHTS = [
    ("can_create", "DAG Runs"),
    ("can_edit", "DAG Runs"),
    ("can_read", "Plugins"),  # or the explorer is missing from the menu
]


def password_variable(account: str) -> str:
    return f"CAUSAL_ETL_{account.upper()}_PASSWORD"


def create_accounts() -> Iterator[str]:
    """Create the role, and each account whose password is in the environment. Yields what is now in place."""
    from airflow.api_fastapi.app import get_auth_manager_cls
    from airflow.providers.fab.auth_manager.cli_commands.utils import get_application_builder
    from airflow.providers.fab.auth_manager.fab_auth_manager import FabAuthManager

    if not issubclass(get_auth_manager_cls(), FabAuthManager):
        return
    with get_application_builder() as builder:
        manager = builder.sm
        manager.sync_roles()
        rights = [right for right in manager.VIEWER_PERMISSIONS + ANALYST_RIGHTS if right not in DAG_RIGHTS]
        rights += [(action, f"DAG:{dag_id}") for action, _ in DAG_RIGHTS for dag_id in DAG_IDS]
        manager.bulk_sync_roles([{"role": ACCOUNTS["analyst"], "perms": rights}])
        for right in DAG_RIGHTS:  # which an earlier set-up may have granted
            manager.remove_permission_from_role(manager.find_role(ACCOUNTS["analyst"]), manager.get_permission(*right))
        yield f"Role {ACCOUNTS['analyst']}"
        for account, role in ACCOUNTS.items():
            if not (password := os.environ.get(password_variable(account))):
                continue
            if not (user := manager.find_user(username=account)):
                manager.add_user(account, role, "", f"{account}@localhost", manager.find_role(role), password)
            elif not manager.check_password(account, password):
                manager.reset_password(user.id, password)
            yield f"Account {account}"
