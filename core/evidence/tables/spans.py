"""Widens and deepens merged cells into the empty slots around them."""

from core.evidence.tables.layout import CAP, Block, Extents, Line, Rules, is_value, level, occupied
from core.evidence.tables.rows import Row, blocks_of


def span_header_columns(header: list[Line], rules: Rules, extents: Extents) -> None:
    for index, line in enumerate(header):
        for block in line:
            beside = [
                other
                for other_line in header
                for other in other_line
                if other is not block and (other in line or abs(other.middle - block.middle) < 1.3 * CAP)
            ]
            room = _room(block, occupied(beside), rules, extents)
            if len(room) == len(block.columns):
                continue
            # A title reaches only over columns that have names of their own below it.
            named_below = occupied(other for under in header[index + 1 :] for other in under) & set(room)
            is_title = set(block.columns) < named_below
            block.columns = (
                _boxed(block, room, rules, extents)
                or _underscored(block, line, header[index + 1 :], room, rules, extents)
                or _centred(block, room, extents, eager=is_title)
                or block.columns
            )


def span_body_columns(body: list[Row], rules: Rules, extents: Extents) -> None:
    for row in body:
        for block in row.cells:
            room = _room(block, occupied(other for other in row.cells if other is not block), rules, extents)
            if len(room) > len(block.columns) and len(block.rows) == 1:
                block.columns = (
                    _boxed(block, room, rules, extents)
                    or _centred(block, room, extents, eager=len(row.cells) == 1 and not is_value(block))
                    or block.columns
                )


def _room(block: Block, taken: set[int], rules: Rules, extents: Extents) -> range:
    """The columns that a cell could take before it meets a neighbour or a rule."""

    def is_open(column: int, towards: int) -> bool:
        if not 0 <= column < len(extents) or column in taken:
            return False
        left, right = sorted((sum(extents[column]) / 2, towards))
        return not rules.beside(left, right, block.middle)

    start, stop = block.columns.start, block.columns.stop
    while is_open(start - 1, int(block.x)):
        start -= 1
    while is_open(stop, int(block.x)):
        stop += 1
    return range(start, stop)


def _boxed(block: Block, room: range, rules: Rules, extents: Extents) -> range | None:
    """All the room, where the vertical rules of other rows are left out for this cell."""
    interrupted = all(rules.beside(extents[column][1], extents[column + 1][0]) for column in room[:-1])
    is_grid = rules.beside(-1, block.x, block.middle) and rules.beside(block.x, float("inf"), block.middle)
    return room if interrupted and is_grid else None


def _underscored(
    block: Block, line: Line, under: list[Line], room: range, rules: Rules, extents: Extents
) -> range | None:
    """The columns of a short rule under a group's title."""
    next_level = next((level(other) for other in under if occupied(other) & set(block.columns)), None)
    for rule in rules.between(block.middle, next_level or block.middle, block.x)[:1]:
        covered = [
            column for column, (left, right) in enumerate(extents) if rule.left < (left + right) / 2 < rule.right
        ]
        alone = not any(rule.left < other.x < rule.right for other in line if other is not block)
        if covered and alone and len(covered) < len(extents):
            return range(max(covered[0], room.start), min(covered[-1] + 1, room.stop))
        flush_left = abs(block.box.left - extents[block.columns.start][0]) < 0.3 * CAP
        if covered and not alone and flush_left and not _centred(block, room, extents, eager=True):
            return range(block.columns.start, min(covered[-1] + 1, room.stop))
    return None


def _centred(block: Block, room: range, extents: Extents, eager: bool) -> range | None:
    """The run of columns that the text is centred over. Unless eager, text that fits its own column stays there."""

    def offset(columns: range) -> float:
        return abs((extents[columns.start][0] + extents[columns[-1]][1]) / 2 - block.x)

    left, right = extents[block.columns.start][0], extents[block.columns[-1]][1]
    flush = (
        min(abs(block.box.left - left), abs(block.x - (left + right) / 2), abs(block.box.right - right)) < 0.25 * CAP
    )
    if not eager and len(block.columns) == 1 and flush:
        return None
    candidates = [
        range(start, stop)
        for start in range(room.start, block.columns.start + 1)
        for stop in range(block.columns.stop, room.stop + 1)
    ]
    best = min(map(offset, candidates))
    if best > (1.5 if eager or len(block.columns) > 1 else 0.5) * CAP:
        return None
    close = [columns for columns in candidates if offset(columns) <= best + 0.6 * CAP]
    return max(close, key=len) if eager else min(close, key=len)


def span_sections(rows: list[Row], header_rows: int, width: int) -> list[int]:
    """A body row with one cell of text, at the left or across columns, titles the rows below it."""
    sections = []
    for index, row in enumerate(rows[header_rows:], header_rows):
        cell = row.cells[0]
        if len(row.cells) == 1 and len(cell.rows) == 1 and not is_value(cell):
            if cell.columns.start == 0:
                cell.columns = range(width)
            if len(cell.columns) >= max(width - 1, 2):
                sections.append(index)
    return sections


def span_rows(rows: list[Row], header_rows: int, label_columns: int, rules: Rules) -> None:
    for cell in blocks_of(rows):
        in_header = cell.rows.start < header_rows
        limits = range(header_rows) if in_header else range(header_rows, len(rows))

        def is_open(index: int, cell: Block = cell, limits: range = limits) -> bool:
            if index not in limits or occupied(rows[index].cells) & set(cell.columns):
                return False
            top, bottom = sorted((rows[index].middle, cell.middle))
            return not rules.between(top, bottom, cell.x)

        start, stop = cell.rows.start, cell.rows.stop
        while is_open(start - 1):
            start -= 1
        while is_open(stop):
            stop += 1
        room = range(start, stop)
        if room == cell.rows:
            continue
        is_label = cell.columns.stop <= label_columns
        span = _deepened(cell, room, rows, rules, is_label, in_header)
        for index in span:
            if index not in cell.rows:
                rows[index].cells.append(cell)
        cell.rows = span


def _deepened(cell: Block, room: range, rows: list[Row], rules: Rules, is_label: bool, in_header: bool) -> range:
    inner = [rules.between(rows[index].middle, rows[index + 1].middle) for index in room[:-1]]
    if all(inner) and rules.beside(-1, float("inf"), cell.middle) and not in_header:
        return room
    if not (is_label or in_header or len(cell.rows) > 1):
        return cell.rows

    def offset(span: range) -> float:
        return abs((rows[span.start].top + rows[span[-1]].bottom) / 2 - cell.middle)

    candidates = [
        range(start, stop)
        for start in range(room.start, cell.rows.start + 1)
        for stop in range(cell.rows.stop, room.stop + 1)
    ]
    at_top = room.start == cell.rows.start and _first_level(cell) - rows[room.start].top < 0.12 * CAP
    if at_top and is_label and not in_header:
        return room
    if offset(room) < 1.2 * CAP and not at_top and cell.middle < rows[room[-1]].bottom - 0.3 * CAP:
        return room
    return max((span for span in candidates if offset(span) < 0.7 * CAP), key=len, default=cell.rows)


def _first_level(cell: Block) -> float:
    return cell.middle if cell.box.height < 1.9 * CAP or cell.turned else cell.box.top + CAP / 2
