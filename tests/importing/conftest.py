import json

import pytest

from newsvol.importing import ImportOptions, read_files


@pytest.fixture
def write(tmp_path):
    """Write text, bytes or a JSON value to a file of the given name."""

    def write(content, name="download.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


@pytest.fixture
def read(write):
    """Read some content as a file, with options as keywords."""

    def read(content, file="download.csv", **options):
        return read_files([write(content, file)], ImportOptions(**options))

    return read
