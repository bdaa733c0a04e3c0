"""Reads a table from its ink: rules and phrases first, then their text, then columns, rows and merged cells."""

import numpy as np

from core.evidence.geometry import Word
from core.evidence.pictures import Picture
from core.evidence.tables import likeness, spans
from core.evidence.tables.cells import cells_of
from core.evidence.tables.columns import column_extents, find_dividers, into_columns, tight_cells
from core.evidence.tables.header import count_header_lines, count_label_columns, first_section
from core.evidence.tables.layout import CAP, Block, Line, NoTable, Rules, level, lines_of
from core.evidence.tables.notes import split_notes
from core.evidence.tables.orientation import is_upside_down
from core.evidence.tables.page import Page, page_of
from core.evidence.tables.phrases import find_phrases, phrase_at, print_mask
from core.evidence.tables.proofread import proofread
from core.evidence.tables.rows import Row, blocks_of, find_rows
from core.evidence.tables.rules import lift_rules, without_underlines
from core.evidence.tables.text import Recogniser, TextLayer
from core.evidence.tables.turned import lift_turned_phrases
from core.evidence.tables.types import Table


def read_table(picture: Picture) -> Table:
    """Raises Unreadable("no table found") for a picture of anything else."""
    page = page_of(picture.pixels)
    ink, mask, rules, phrases = _marks(page)
    if is_upside_down(phrases, ink, mask):
        page = page.turned_over()
        ink, mask, rules, phrases = _marks(page)
    words = [Word(text, page.from_picture(box), confidence) for text, box, confidence in picture.words]
    # A table pasted into a paper as a bitmap has only its caption in the text layer.
    words = words if 2 * len(words) > len(phrases) else []
    doubt = 0 if words else likeness.doubt_from_marks(phrases, mask)
    source = TextLayer(words, mask) if words else Recogniser(ink, mask)
    source.read(phrases)
    caption, lines, footnote = split_notes(lines_of(phrases), rules)
    dividers = find_dividers(lines, rules)
    if not dividers or len(lines) < 2:
        raise NoTable
    if tight := tight_cells(lines, dividers):
        parts = [phrase_at(mask, box) for boxes in tight.values() for box in boxes]
        source.read(parts)
        lines = lines_of(parts + [phrase for line in lines for phrase in line if phrase not in tight])

    rows, header_rows = _rows([into_columns(line, dividers) for line in lines], dividers, rules)
    width = len(dividers) + 1
    sections = spans.span_sections(rows, header_rows, width)
    if sections and header_rows not in sections and (first := first_section(rows[:header_rows])):
        header_rows, sections = first, spans.span_sections(rows, first, width)
    body = [block for block in blocks_of(rows[header_rows:]) if block.rows.start not in sections]
    columns = [[block for block in body if block.columns.start == column] for column in range(width)]
    likeness.check_shape(rows, columns)
    if not words:  # a text layer comes with a caption that calls this a table
        likeness.check_grid(rows, columns, rules, doubt)
    for column in columns:
        proofread(column)
    label_columns = count_label_columns(columns)
    spans.span_rows(rows, header_rows, label_columns, rules)
    # Where sections follow, a title across the top names only the first of them.
    if sections and header_rows > 1 and len(rows[0].cells) == 1 and len(rows[0].cells[0].columns) == width:
        sections.insert(0, 0)
    return Table(
        cells=cells_of(blocks_of(rows), header_rows, sections, page),
        header_rows=header_rows,
        label_columns=label_columns,
        section_rows=tuple(sections),
        caption=caption,
        footnote=footnote,
    )


def _marks(page: Page) -> tuple[np.ndarray, np.ndarray, Rules, list[Block]]:
    """The ink without its rules, a mask of it, the rules, and the phrases, which have no text yet."""
    rules, ink = lift_rules(page.ink)
    mask = print_mask(ink)
    phrases = lift_turned_phrases(mask, rules) + find_phrases(mask, rules)
    return ink, mask, without_underlines(rules, [phrase.box for phrase in phrases]), phrases


def _rows(lines: list[Line], dividers: list[float], rules: Rules) -> tuple[list[Row], int]:
    """The rows, and how many of them are the header."""
    if len(lines) < 2:
        raise NoTable
    header_lines = count_header_lines(lines, rules)
    header, body = lines[:header_lines], lines[header_lines:]
    extents = column_extents(lines, header_lines, dividers)
    spans.span_header_columns(header, rules, extents)
    rows = find_rows(header, body, rules, extents)
    header_rows = sum(row.top < level(header[-1]) + CAP / 2 for row in rows)
    spans.span_body_columns(rows[header_rows:], rules, extents)
    return rows, header_rows
