"""The readers as the tools use them: each picture is parsed once."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from core.errors import Unreadable
from core.evidence.charts.types import Chart
from core.evidence.geometry import Box
from core.evidence.pictures import Picture
from core.evidence.tables.types import Table
from core.memo import Memo

Parse = TypeVar("Parse")
Estimator = Callable[[Picture, Box | None], Chart]


class Readers:
    """`estimator` is asked for the charts that cannot be measured. The engines are imported when first used."""

    def __init__(self, estimator: Estimator | None = None, server: str | None = None) -> None:
        self._estimator = estimator
        self.server = server
        """Where the estimator sends pictures."""
        self._parses: Memo[Any] = Memo(capacity=1024)

    def table(self, picture: Picture) -> Table:
        from core.evidence.tables.reader import read_table

        return self._once(("table", picture.digest), lambda: read_table(picture))

    def chart(self, picture: Picture, box: Box | None = None) -> Chart:
        from core.evidence.charts.reader import read_chart

        try:
            return self._once(("chart", picture.digest, box), lambda: read_chart(picture, box))
        except Unreadable:
            if not (estimate := self._estimator):
                raise
            return self._once(("estimate", picture.digest, box), lambda: estimate(picture, box))

    def forget(self) -> None:
        self._parses.clear()

    def _once(self, key: Hashable, read: Callable[[], Parse]) -> Parse:
        def parse_or_reason() -> Parse | str:
            try:
                return read()
            except Unreadable as refusal:
                return str(refusal)

        result = self._parses.get(key, parse_or_reason)
        if isinstance(result, str):
            raise Unreadable(result)
        return result
