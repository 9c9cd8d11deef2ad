"""Carries a lesson file's comments through the editor. Each goes with the slide and the key that it stood by.

tomlkit reads slowly, so opening a lesson only notes where each beat came from. The comments are read on saving.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TypeGuard

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, InlineTable, Item, Null, Table, Whitespace

from nnviz.spec.lesson import Lesson, Origin, Place

Key = tuple[str, ...]  # dotted, within a beat; empty for its header, or for the top of the file


def remembering(lesson: Lesson, text: str) -> Lesson:
    """The lesson, with each part's origin in the text that it has just been read from."""
    return with_origins(lesson, {place: Origin(text, place) for place in origins_of(lesson)}) if "#" in text else lesson


def origins_of(lesson: Lesson) -> dict[Place | None, Origin | None]:
    beats = ((Place(s, b), beat) for s, slide in enumerate(lesson.slides) for b, beat in enumerate(slide.beats))
    return {None: lesson.origin, **{place: beat.origin for place, beat in beats}}


def with_origins(lesson: Lesson, origins: Mapping[Place | None, Origin | None]) -> Lesson:
    slides = (
        replace(
            slide, beats=tuple(replace(beat, origin=origins.get(Place(s, b))) for b, beat in enumerate(slide.beats))
        )
        for s, slide in enumerate(lesson.slides)
    )
    return replace(lesson, slides=tuple(slides), origin=origins.get(None))


def add_comments(table: Table, lesson: Lesson) -> None:
    """Each goes above its key. If that is now written in another way, it goes above the nearest key or the slide."""
    firsts: dict[tuple[Place | None, Key], Item] = {}
    for place, key, item in _items(table.value):
        for length in range(len(key) + 1):
            firsts.setdefault((place, key[:length]), item)
    for place, origin in origins_of(lesson).items():
        for key, comment in _comments_in(origin.text).get(origin.place, ()) if origin else ():
            while (place, key) not in firsts:
                key = key[:-1]
            firsts[place, key].trivia.indent += f"{comment}\n"  # tomlkit cannot insert a comment before a key


@lru_cache(maxsize=1)  # a recovery copy is written after every edit
def _comments_in(text: str) -> dict[Place | None, list[tuple[Key, str]]]:
    """A key has the comments above it, inside its value and after it. Those at the file's end go with the last."""
    found: dict[Place | None, list[tuple[Key, str]]] = defaultdict(list)
    waiting: list[str] = []
    last: tuple[Place | None, Key] = None, ()
    with suppress(TOMLKitError):  # tomlkit refuses a few files that tomllib reads, and the lesson must still be saved
        for place, key, item in _items(tomlkit.parse(text)):
            waiting += _comments_on(item)
            if not isinstance(item, Comment):
                last = place, key if found else ()
                found[place] += [(last[1], comment) for comment in waiting]
                waiting = []
    found[last[0]] += [(last[1], comment) for comment in waiting]
    return found


def _items(table: Container, place: Place | None = None, path: Key = ()) -> Iterator[tuple[Place | None, Key, Item]]:
    """The headers, values and comment lines, in the order of the file."""
    counts: dict[Key, int] = defaultdict(int)
    for name, item in table.body:
        key = (*path, name.key) if name else path
        for part in item.body if isinstance(item, AoT) else [item]:
            inner_place, inner_key = place, key
            if isinstance(item, AoT) and key == (("actions",) if place else ("slides",)):
                inner_place, inner_key = Place(place.slide, counts[key] + 1) if place else Place(counts[key]), ()
                counts[key] += 1
            if not (isinstance(part, Whitespace | Null) or _is_dotted(part)):
                yield inner_place, inner_key, part
            if isinstance(part, Table):
                yield from _items(part.value, inner_place, inner_key)


def _comments_on(item: Item) -> Iterator[str]:
    if isinstance(item, Array):  # which has no public way to its comments
        yield from (comment for part in item._iter_items() for comment in _comments_on(part))
    elif isinstance(item, InlineTable) or _is_dotted(item):
        yield from (comment for _, part in item.value.body for comment in _comments_on(part))
    if not isinstance(item, Whitespace | Null) and item.trivia.comment:
        yield item.trivia.comment.rstrip()


def _is_dotted(item: Item) -> TypeGuard[Table]:
    """Whether it is a table that is only the first part of a dotted name."""
    return isinstance(item, Table) and item.is_super_table()
