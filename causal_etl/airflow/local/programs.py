"""Installs conda-forge's build of a program into the cache, with no conda and no root."""

import asyncio
import logging
import os
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

from causal_etl import settings
from causal_etl.errors import UserError

log = logging.getLogger(__name__)


def install(package: str, major_version: int) -> Path:
    """The folder of the package's executables, downloaded on first use."""
    prefix = settings.cache() / "programs" / f"{package}-{major_version}"
    complete = prefix / ".complete"
    if not complete.exists():
        umask = os.umask(0o022)  # for root, another user runs these programs
        try:
            with FileLock(prefix.with_suffix(".lock")):
                if not complete.exists():
                    log.info("Downloading %s %s from conda-forge (first use only)", package, major_version)
                    shutil.rmtree(prefix, ignore_errors=True)
                    asyncio.run(_download(f"{package} {major_version}.*", prefix))
                    complete.touch()
        finally:
            os.umask(umask)
    return prefix / "bin"


async def _download(spec: str, prefix: Path) -> None:
    import rattler

    channel = settings.conda_channel()
    with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
        try:
            records = await rattler.solve(
                [channel],
                [spec],
                gateway=rattler.Gateway(cache_dir=Path(downloads)),
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            await rattler.install(records, prefix, cache_dir=Path(downloads), show_progress=False)
        except Exception as error:  # rattler's errors share no base class
            raise UserError(
                f"Could not install {spec} from {channel}: {error}. "
                "Check the network, or name a mirror in CAUSAL_ETL_CONDA_CHANNEL."
            ) from error
