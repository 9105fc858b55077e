"""Putting a student's several rows in the order in which they were written."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime

from dateutil.parser import parse

from documents.tables.columns import Column, Layout


def oldest_first(
    layout: Layout, rows: Sequence[Sequence[str]], writers: Sequence[Hashable]
) -> list[int]:
    """The places of `rows`, with each writer's reordered by the attempt or time column."""
    places = defaultdict(list)
    for place, writer in enumerate(writers):
        places[writer].append(place)
    columns = [
        [row[column] for row in rows]
        for column in layout.places(Column.ATTEMPT) + layout.places(Column.TIME)
    ]
    if len(places) < len(rows):
        # The first column that can order a writer's rows has the last word.
        for readings in [list(_readings(column)) for column in reversed(columns)]:
            for own in places.values():
                own[:] = _agreed_order(own, readings)
    turns = {writer: iter(own) for writer, own in places.items()}
    return [next(turns[writer]) for writer in writers]


def _agreed_order(places: list[int], readings: list[dict[int, float]]) -> list[int]:
    """The places sorted, if every way of reading their cells sorts them alike."""
    orders = {
        tuple(sorted(places, key=reading.__getitem__))
        for reading in readings
        if all(place in reading for place in places)
    }
    return list(orders.pop()) if len(orders) == 1 else places


def _readings(cells: list[str]) -> Iterator[dict[int, float]]:
    """The cells as numbers: month first and day first, where the whole column allows each."""
    dates = [found for cell in cells if (found := re.match(r"(\d\d?)[/.-](\d\d?)[/.-]", cell))]
    for month_at in (1, 2) if dates else (1,):
        if all(int(date[month_at]) <= 12 for date in dates):
            yield dict(_numbers(cells, day_first=month_at == 2))


def _numbers(cells: list[str], day_first: bool) -> Iterator[tuple[int, float]]:
    for place, cell in enumerate(cells):
        if attempt := re.fullmatch(r"(?:\w+ |#)?(\d{1,3})(?: of \d+)?", cell):
            yield place, int(attempt[1])
        else:
            with suppress(ValueError, OverflowError):
                time = parse(cell[:60], dayfirst=day_first, ignoretz=True)
                yield place, (time - datetime.min).total_seconds()
