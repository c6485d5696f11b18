import pytest

from motorskill.io import atomic


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    atomic.write(path, "old")
    with pytest.raises(OSError, match="full"), atomic.replacing(path) as scratch:
        scratch.write_bytes(b"half")
        raise OSError("full")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
