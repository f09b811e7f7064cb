from dicewright.basics.caches import BoundedCache


def test_a_full_cache_starts_afresh_and_keeps_its_newest_entry():
    cache = BoundedCache(10)
    assert [cache.keep(key, key * 2, 5) for key in "ab"] == ["aa", "bb"]
    assert cache == {"a": "aa", "b": "bb"}
    cache.keep("c", 1)
    cache.keep("d", 2, 9)
    assert cache == {"c": 1, "d": 2}
    cache.keep("e", 3, 1000)
    assert cache == {"e": 3}
