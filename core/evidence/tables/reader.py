"""Reads a table from its ink: rules and phrases first, then their text, then columns, rows and merged cells."""

from core.evidence.geometry import Box
from core.evidence.numbers import parse_number, uses_decimal_comma
from core.evidence.pictures import Picture
from core.evidence.tables import spans, text
from core.evidence.tables.columns import column_extents, find_dividers, into_columns
from core.evidence.tables.header import count_header_lines, is_value
from core.evidence.tables.layout import CAP, Block, NoTable, level, lines_of
from core.evidence.tables.notes import split_notes
from core.evidence.tables.page import page_of
from core.evidence.tables.phrases import find_phrases, print_mask
from core.evidence.tables.rows import find_rows
from core.evidence.tables.rules import lift_rules, without_underlines
from core.evidence.tables.types import Cell, Table


def read_table(picture: Picture) -> Table:
    """Raises Unreadable("no table found") for anything else."""
    page = page_of(picture.pixels)
    rules, ink = lift_rules(page.ink)
    mask = print_mask(ink)
    phrases = find_phrases(mask, rules)
    rules = without_underlines(rules, [phrase.box for phrase in phrases])
    if picture.words:
        text.copy_text_layer(phrases, [word._replace(box=page.from_picture(word.box)) for word in picture.words], mask)
    else:
        text.recognise(phrases, ink, mask)
    caption, lines, footnote = split_notes(lines_of(phrase for phrase in phrases if phrase.text), rules)
    dividers = find_dividers(lines, rules)
    if not dividers or len(lines) < 2:
        raise NoTable
    lines = [into_columns(line, dividers) for line in lines]
    header_lines = count_header_lines(lines, rules)
    extents = column_extents(lines, header_lines, dividers)
    spans.span_columns(lines, header_lines, rules, extents)
    rows = find_rows(lines, header_lines, rules, extents)
    header_rows = sum(row.top < level(lines[header_lines - 1]) + CAP / 2 for row in rows)
    sections = spans.span_sections(rows, header_rows, len(extents))
    blocks = list(dict.fromkeys(block for row in rows for block in row.cells))
    body = [block for block in blocks if block.rows.start >= header_rows and block.rows.start not in sections]
    label_columns = _count_label_columns(body, len(extents))
    spans.span_rows(rows, header_rows, label_columns, rules)
    blocks.sort(key=lambda block: (block.rows.start, block.columns.start))
    commas = [uses_decimal_comma(b.text for b in body if b.columns.start == column) for column in range(len(extents))]
    cells = [
        Cell(
            row=block.rows.start,
            column=block.columns.start,
            row_span=len(block.rows),
            column_span=len(block.columns),
            text=block.text,
            box=Box(*(round(side, 1) for side in page.in_picture(block.box))),
            confidence=block.confidence,
            number=parse_number(block.text, decimal_comma=commas[block.columns.start]),
            header=tuple(
                title.text
                for title in blocks
                if title.rows.stop <= min(header_rows, block.rows.start) and set(block.columns) <= set(title.columns)
            ),
        )
        for block in blocks
    ]
    return Table(
        cells=tuple(cells),
        header_rows=header_rows,
        label_columns=label_columns,
        section_rows=tuple(sections),
        caption=caption,
        footnote=footnote,
    )


def _count_label_columns(body: list[Block], width: int) -> int:
    for column in range(1, width):
        cells = [block for block in body if block.columns.start == column]
        if 2 * sum(map(is_value, cells)) >= len(cells):
            return column
    return 1
