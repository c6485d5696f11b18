import os
import time

from motorskill import cache


def test_key_follows_content_and_settings_but_not_the_name(tmp_path):
    first, second = tmp_path / "a", tmp_path / "b"
    first.write_bytes(b"1")
    second.write_bytes(b"1")
    key = cache.key([first], {"bins": 5})
    assert cache.key([second], {"bins": 5}) == key
    assert cache.key([first], {"bins": 6}) != key
    first.write_bytes(b"2")
    assert cache.key([first], {"bins": 5}) != key


def test_a_remembered_hash_gives_way_to_an_edit_that_keeps_size_and_date(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CLOCK_TICK", 0.02)
    path = tmp_path / "a"
    path.write_bytes(b"1")
    time.sleep(0.05)
    before, status = cache.file_hash(path), path.stat()
    path.write_bytes(b"2")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert cache.file_hash(path) != before
