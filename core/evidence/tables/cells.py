"""Turns finished blocks into the cells of a table."""

from core.evidence.geometry import Box
from core.evidence.numbers import parse_number, uses_decimal_comma
from core.evidence.tables.layout import Block
from core.evidence.tables.page import Page
from core.evidence.tables.types import Cell


def cells_of(blocks: list[Block], header_rows: int, sections: list[int], page: Page) -> tuple[Cell, ...]:
    blocks = sorted(blocks, key=lambda block: (block.rows.start, block.columns.start))
    titles = [block for block in blocks if block.rows.start < header_rows and block.rows.start not in sections]
    # A column of nothing but "1,234" follows the rest of the table.
    table_commas = uses_decimal_comma(block.text for block in blocks)
    commas = {
        column: uses_decimal_comma((b.text for b in blocks if b.columns.start == column), default=table_commas)
        for column in {block.columns.start for block in blocks}
    }
    return tuple(
        Cell(
            row=block.rows.start,
            column=block.columns.start,
            row_span=len(block.rows),
            column_span=len(block.columns),
            text=block.text,
            box=Box(*(round(side, 1) for side in page.in_picture(block.box))),
            confidence=round(block.confidence, 4),
            number=parse_number(block.text, decimal_comma=commas[block.columns.start]),
            header=tuple(title.text for title in titles if _heads(title, block)),
        )
        for block in blocks
    )


def _heads(title: Block, block: Block) -> bool:
    return title.rows.stop <= block.rows.start and set(block.columns) <= set(title.columns)
