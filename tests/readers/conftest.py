import pytest

from causal_etl.readers import ReadOptions, read


@pytest.fixture(scope="session")
def items(tmp_path_factory):
    """Reads content as the raw store holds it: in a file with no suffix, its name given apart."""
    path = tmp_path_factory.mktemp("readers") / "blob"

    def read_content(name, content, on_unread=None, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(path, name=name, options=ReadOptions(**options), on_unread=on_unread))

    return read_content


@pytest.fixture(scope="session")
def outcomes(items):
    """Each document's text, and each rejection's reason."""
    return lambda *args, **options: [getattr(item, "reason", None) or item.text for item in items(*args, **options)]


@pytest.fixture(scope="session")
def unread(items):
    """The names of the fields and parts that were left unread."""

    def names(*args, **options):
        found = []
        items(*args, on_unread=found.append, **options)
        return [each.field for each in found]

    return names
