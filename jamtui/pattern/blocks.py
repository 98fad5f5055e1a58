"""Splits a .tidal file, or what an editor sends, into blocks and statements. Evaluates nothing."""

import re
from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from jamtui.pattern.statements import Statement, begins_statement, read_statement
from jamtui.pattern.tokens import SYMBOL

__all__ = ["Block", "Statement", "split_blocks"]

_HIDDEN = re.compile(
    rf"""^[ \t]*:(?![{{}}])[a-z!?][^\n]*|"(?:[^"\\\n]|\\.)*+"?|(?<![\w'])'(?:[^'\\\n]|\\.)'
    |(?<!{SYMBOL})--++(?!{SYMBOL})[^\n]*|\{{-""",
    re.VERBOSE | re.MULTILINE,
)
_COMMENT_MARK = re.compile(r"\{-|-\}")
_BLANK_LINE = re.compile(r"\n\n|\Z")
_UNFINISHED = re.compile(rf"(?:{SYMBOL}|[,`]|\b(?:do|let|in|of|where|then|else))\Z")
_CONTINUES = re.compile(rf"{SYMBOL}|[`,)\]}}]|(?:in|then|else|where|of)\b")
_DO = re.compile(r"do(?![\w'])\s*(\{)?")
_MAX_NESTED_DO = 16

Span = tuple[int, int]


class Block(NamedTuple):
    """Lines that are fired together. `line` counts from 1."""

    line: int
    text: str
    statements: tuple[Statement, ...]


def split_blocks(text: str) -> list[Block]:
    """Every block that holds code. A blank line ends one, except between `:{` and `:}`."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff").replace("\xa0", " "))
    text = "\n".join(line.rstrip() for line in lines)
    page = _Page(text)
    blocks = []
    for start, end in page.blocks():
        line = page.line_at(start)
        if statements := tuple(starmap(page.statement, page.statements(start, end, 0))):
            blocks.append(Block(line, text[start:end], statements))
    return blocks


def _hide(text: str) -> tuple[str, set[int]]:
    """The text with comments blanked and strings filled, and where comments hold blank lines."""
    pieces: list[str] = []
    commented: set[int] = set()
    closers = _comment_ends(text)
    position = 0
    while match := _HIDDEN.search(text, position):
        start, end = match.span()
        if match[0] == "{-":
            # Tidal is sent a block at a time, so a comment left open spoils only its own.
            end = closers.get(start) or next(_BLANK_LINE.finditer(text, start)).start()
            commented.update(start + m.end() for m in re.finditer("\n", text[start:end]))
        if match[0][0] in "\"'":
            hidden = '"' * (end - start)
        elif match[0][0] in "-{":
            hidden = re.sub(r"[^\n\t]", " ", text[start:end])
        else:
            hidden = re.sub(r"[^\s:]", "x", match[0])
        pieces += [text[position:start], hidden]
        position = end
    return "".join(pieces) + text[position:], commented


def _comment_ends(text: str) -> dict[int, int]:
    opened, ends = [], {}
    for mark in _COMMENT_MARK.finditer(text):
        if mark[0] == "{-":
            opened.append(mark.start())
        elif opened:
            ends[opened.pop()] = mark.end()
    return ends


def _depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


class _Page:
    """A text beside `bare`, a copy of the same length in which only code is left."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.bare, self.commented = _hide(text)
        self.counted = (0, 1)

    def line_at(self, offset: int) -> int:
        """The line of an offset. Offsets are asked for in order."""
        position, line = self.counted
        self.counted = (offset, line + self.text.count("\n", position, offset))
        return self.counted[1]

    def column(self, offset: int) -> int:
        before = self.bare[max(offset - 400, 0) : offset].rpartition("\n")[2]
        return len(before.expandtabs())

    def lines(self, start: int, end: int) -> Iterator[Span]:
        for line in self.bare[start:end].split("\n"):
            yield start, start + len(line)
            start += len(line) + 1

    def trimmed(self, start: int, end: int) -> Span:
        code = self.bare[start:end]
        return end - len(code.lstrip()), start + len(code.rstrip())

    def blocks(self) -> Iterator[Span]:
        block: Span | None = None
        wrapped = False
        for start, end in self.lines(0, len(self.text)):
            mark = self.bare[start:end].strip()
            blank = start == end
            if mark in (":{", ":}") or (blank and not wrapped and start not in self.commented):
                if block:
                    yield block
                block, wrapped = None, mark == ":{"
            elif not blank:
                block = (block[0] if block else start, end)
        if block:
            yield block

    def statements(self, start: int, end: int, nesting: int) -> Iterator[tuple[Span, int | None]]:
        """Each with where the outermost `do` round it begins, if there is one."""
        for first, last in self.by_layout(start, end, in_do=nesting > 0):
            do = _DO.match(self.bare, first, last)
            if not do or nesting == _MAX_NESTED_DO:
                yield from ((span, None) for span in self.by_semicolons(first, last))
            elif do[1]:
                inside = self.by_semicolons(do.end(), last - (self.bare[last - 1] == "}"), True)
                yield from ((span, first) for span in inside)
            else:
                yield from (
                    (span, first) for span, _ in self.statements(do.end(), last, nesting + 1)
                )

    def by_layout(self, start: int, end: int, in_do: bool) -> Iterator[Span]:
        current: Span | None = None
        margin = depth = 0
        opening = previous = ""
        for line in self.lines(start, end):
            first, last = self.trimmed(*line)
            if not (code := self.bare[first:last]):
                continue
            column = self.column(first)
            if current is None or opening[0] == ":":
                fresh = True
            elif _DO.match(opening):
                # A body is indented or braced, or else starts in the margin under a bare `do`.
                fresh = column <= margin and depth <= 0 and previous != "do"
                fresh = fresh and begins_statement(code)
            elif begins_statement(code):
                fresh = column <= margin or not re.search(r"\b(?:let|do)\b|\s=\s", opening)
                fresh = fresh and (column <= margin or (depth <= 0 and not _ends_open(previous)))
            else:
                finished = depth <= 0 and not _ends_open(previous) and not _CONTINUES.match(code)
                fresh = finished and column <= margin and (in_do or not _takes_more(opening))
            if fresh:
                if current:
                    yield current
                current, margin, depth, opening = (first, last), column, 0, code[:200]
            elif current:
                current = (current[0], last)
            depth += _depth(code)
            previous = code
        if current:
            yield current

    def by_semicolons(self, start: int, end: int, braced: bool = False) -> Iterator[Span]:
        cuts, depth = [start - 1], 0
        # In a `let` or a nested `do`, a semicolon belongs to that.
        if braced or not re.search(r"^:|\b(?:let|do|where|of)\b", self.bare[start:end]):
            for mark in re.finditer(r"[][(){};]", self.bare[start:end]):
                depth += _depth(mark[0])
                if mark[0] == ";" and depth == 0:
                    cuts.append(start + mark.start())
        for after, before in zip(cuts, [*cuts[1:], end], strict=True):
            first, last = self.trimmed(after + 1, before)
            if first < last:
                yield first, last

    def statement(self, span: Span, scope: int | None) -> Statement:
        start, end = span
        margin = self.column(start)
        code, bare = self.text[start:end].split("\n"), self.bare[start:end].split("\n")
        for index in range(1, len(code) if margin else 0):
            indent = len(code[index]) - len(code[index].lstrip(" \t"))
            spaces = " " * (len(code[index][:indent].expandtabs()) - margin)
            code[index], bare[index] = spaces + code[index][indent:], spaces + bare[index][indent:]
        found = read_statement(self.line_at(start), "\n".join(code), "\n".join(bare))
        return found._replace(scope=scope)


def _ends_open(code: str) -> bool:
    return bool(_UNFINISHED.search(code[-8:]))


def _takes_more(opening: str) -> bool:
    """Whether a line in the margin that starts no known statement carries this one on."""
    return not re.match(r"(?:let|import|hush|panic)\b|[^$]*\s(?:=|::|<-)\s", opening)
