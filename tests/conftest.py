from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """Real inputs and corpora, which other people own and so live beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the real inputs and corpora in ../shared")
    return SHARED
