"""Remembers what was computed from an upload, for no longer than the upload is kept."""

import threading
import weakref
from collections.abc import Callable, Hashable
from typing import ClassVar, Generic, TypeVar

from cachetools import TTLCache, cached

from core import limits

Value = TypeVar("Value")


class Memo(Generic[Value]):
    _all: ClassVar[weakref.WeakSet["Memo"]] = weakref.WeakSet()

    def __init__(self, capacity: int, seconds: float | None = None, size: Callable[[Value], int] = lambda _: 1) -> None:
        self._values: TTLCache[Hashable, Value] = TTLCache(capacity, seconds or limits.UPLOAD_SECONDS, getsizeof=size)
        self._condition = threading.Condition()
        # The condition makes a second caller wait for a value that is being computed.
        self._get = cached(self._values, key=lambda key, _: key, condition=self._condition)(lambda _, make: make())
        self._all.add(self)

    def __len__(self) -> int:
        return len(self._values)

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        return self._get(key, make)

    def put(self, key: Hashable, value: Value) -> None:
        with self._condition:
            self._values[key] = value

    def find(self, key: Hashable) -> Value | None:
        with self._condition:
            return self._values.get(key)

    def clear(self) -> None:
        with self._condition:
            self._values.clear()

    @classmethod
    def forget_expired(cls) -> None:
        """An idle cache expires nothing by itself, so a server calls this now and then."""
        for memo in list(cls._all):
            with memo._condition:
                memo._values.expire()
