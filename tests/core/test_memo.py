import time
from concurrent.futures import ThreadPoolExecutor

from core.memo import Memo


def test_callers_at_the_same_time_share_one_computation():
    memo, made = Memo(4), []

    def make():
        time.sleep(0.05)
        made.append(1)
        return "value"

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: memo.get("key", make), range(4))) == ["value"] * 4
    assert made == [1]


def test_an_expired_value_is_let_go_without_another_use():
    class Value:
        def __del__(self):
            freed.append(1)

    memo, freed = Memo(4, seconds=0.01), []
    memo.get("key", Value)
    time.sleep(0.02)
    assert not freed
    Memo.forget_expired()
    assert freed
