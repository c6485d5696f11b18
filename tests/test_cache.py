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
