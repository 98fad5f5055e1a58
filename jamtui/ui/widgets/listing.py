"""The program's code as rows: who gets how many, and what each channel's rows say."""

from collections.abc import Collection
from itertools import product
from typing import NamedTuple

from jamtui.engine.events import Queued, View
from jamtui.music.roles import CHANNELS, ROLE_ON
from jamtui.text import counted, one_line
from jamtui.ui import rows as r
from jamtui.ui.code import (
    abridged,
    channel_ink,
    difference,
    elided,
    folded,
    head_of,
    highlighted,
    shown_from,
    with_change,
    wrapped_code,
)
from jamtui.ui.rows import Row, inked

GUTTER = 11
TALLEST = 5
"""Spare rows are shared out until each channel has this many."""
LONGEST_SHOWN = 2000
CHANGED = "underline on added"


class Slot(NamedTuple):
    channel: str
    rows: list[Row]
    lane_height: int
    lit: int
    """How many of its rows show that it is selected."""


def queue_note(view: View, bar: int) -> str:
    """The whole queue in a few words, since a tempo or a phase has no row to show it on."""
    if not view.queue:
        return ""
    first = min(view.queue, key=lambda queued: queued.bar)
    more = f" · {len(view.queue) - 1} more queued" if len(view.queue) > 1 else ""
    return f"▶ bar {first.bar}: {one_line(first.words, 44)}{more}"


def selectable(view: View) -> list[str]:
    return [*CHANNELS, *dict.fromkeys(view.now.extra_channels() + view.next.extra_channels())]


class Listing(NamedTuple):
    view: View
    selected: str | None = None
    stage: bool = False
    bar: int = 0
    aimed_at: Collection[str] = ()
    """The channels that the selected card would change."""

    def slots(self, width: int, height: int) -> list[Slot]:
        extras = selectable(self.view)[len(CHANNELS) :]
        channels = [*CHANNELS, *([self.selected] if self.selected in extras else extras[:1])]
        room = max(width - GUTTER, 8)
        opened = [self._opened(channel, room, extras) for channel in channels]
        urgent = sorted(
            range(len(channels)),
            key=lambda i: (not self._changing(channels[i]), channels[i] != self.selected),
        )
        # With room, a lane rises into the row above its code, so the first needs one too.
        tall = height >= max(5 * len(channels) // 2, sum(max(len(rows), 2) for rows in opened) + 1)
        heights = _share(list(map(len, opened)), urgent, height - tall)
        slots = [Slot("", [()], 0, 0)] * tall
        for channel, body, rows in zip(channels, opened, heights, strict=True):
            if len(body) > rows:
                body = self._squeezed(channel, room, rows, extras)
            lit = len(body) * (channel == self.selected)
            drawn = [self._gutter(channel, y, y < lit) + row for y, row in enumerate(body)]
            if lit:
                drawn = [r.under(r.fitted(row, width), "on selected") for row in drawn]
            slots.append(Slot(channel, drawn + [()] * (rows - len(drawn)), 1 + tall, lit))
        return slots

    def _queued(self, channel: str) -> Queued | None:
        return next((queued for queued in self.view.queue if channel in queued.channels), None)

    def _changing(self, channel: str) -> bool:
        now, then = self.view.now.lines.get(channel), self.view.next.lines.get(channel)
        differs = (now and (now.code, now.muted)) != (then and (then.code, then.muted))
        return differs or self._queued(channel) is not None

    def _gutter(self, channel: str, y: int, selected: bool) -> Row:
        edge = inked("▌" if selected else " ", channel_ink(channel))
        if y:
            return edge + r.gap(GUTTER - 1)
        line = self.view.next.lines.get(channel) or self.view.now.lines.get(channel)
        if line is None:
            name, ink = ROLE_ON[channel].name if channel in ROLE_ON else "", "faint"
        else:
            name = line.role or ("yours" if line.owner == "performer" else "")
            ink = f"bold {channel_ink(channel)}" if self.view.now.is_heard(channel) else "muted"
        mark = inked("› " if channel in self.aimed_at else "  ", "bold accent")
        if self._changing(channel):
            mark = inked("▶ ", "accent")
        return edge + r.fitted(inked(name, ink), GUTTER - 3) + mark

    def _statement(self, channel: str) -> Row:
        """As it will be once the queue has landed, with what that changes marked."""
        now, then = self.view.now.lines.get(channel), self.view.next.lines.get(channel)
        line = then or now
        head = head_of(channel)
        if line is None:
            return inked(head.removesuffix(" $ "), "faint")
        text = line.code[:LONGEST_SHOWN].expandtabs()
        code = highlighted(text)
        if now and then and now.code != then.code:
            changed = difference(now.code[:LONGEST_SHOWN].expandtabs(), text)
            code = with_change(code, changed.start, changed.end_after, CHANGED)
        row = ((head[:-2], f"bold {channel_ink(channel)}"), ("$ ", "operator"), *code)
        if then is None:
            return r.over(row, "muted strike")
        if not (self.view.now.is_heard(channel) or self.view.next.is_heard(channel)):
            return r.over(row, "faint")
        return r.under(row, "bold") if self.stage else row

    def _tags(self, channel: str, extras: list[str]) -> list[Row]:
        view, desk = self.view, self.view.now.desk
        line, facts = view.now.lines.get(channel), view.facts.get(channel)
        leaving = view.now.leaving.get(channel)
        changing = self._changing(channel)
        lacks = ", ".join(facts.lacks) if facts and line else ""
        clashes = facts.clashes if facts and line and not (self.stage or changing) else 0
        resting = line and line.muted and not changing and channel not in desk.muted
        others = [name for name in extras if name != channel] if channel in extras else []
        tags = (
            ("muted", "bold warning", channel in desk.muted),
            ("hushed" if channel in view.now.hushed else "resting", "muted", resting),
            ("solo", "bold good", channel in desk.solo),
            ("locked", "primary", channel in desk.locked),
            ("yours", "primary", line and line.owner == "performer" and line.role),
            ("fading out", "muted", leaving and self.bar < leaving.fade.end),
            (f"lacks {one_line(lacks, 24)}", "error", lacks),
            (f"{clashes} clash{'es' * (clashes != 1)}", "warning", clashes),
            ("not handed over", "faint", view.channels and channel not in view.channels),
            (f"also {one_line(', '.join(others), 20)}", "muted", others),
        )
        return [inked(words, ink) for words, ink, shown in tags if shown]

    def _timing(self, channel: str) -> Row:
        queued = self._queued(channel)
        if queued is None:
            return ()
        now, then = self.view.now.lines.get(channel), self.view.next.lines.get(channel)
        verb = "lands"
        if now and not then:
            verb = "leaves"
        elif now and then and now.muted != then.muted:
            verb = "rests" if then.muted else "returns"
        bars = queued.bar - self.bar
        when = "next bar" if bars <= 1 else f"in {counted(bars, 'bar')}"
        return inked(f"{verb} {when}", "accent")

    def _opened(self, channel: str, width: int, extras: list[str]) -> list[Row]:
        code, tags = self._statement(channel), self._tags(channel, extras)
        queued = self._queued(channel)
        if queued is None or len(queued.channels) > 1:
            return _tagged(code, r.joined([*tags, self._timing(channel)]), width)
        words = inked(f"   -- {queued.words}", "comment italic")
        note = r.spread(words, self._timing(channel), width)
        return [*_tagged(code, r.joined(tags), width), note]

    def _squeezed(self, channel: str, width: int, height: int, extras: list[str]) -> list[Row]:
        tags = r.joined([*self._tags(channel, extras), self._timing(channel)])
        tags = r.clipped(tags, width * 2 // 3)
        code, head = folded(self._statement(channel)), len(head_of(channel))
        if changed := [index for index, (_, ink) in enumerate(code) if CHANGED in ink]:
            start, end = (len(r.plain(code[:index])) for index in (changed[0], changed[-1] + 1))
            room = width * height - r.width_of(tags) - head - (height - 1) * width // 2
            first = shown_from(r.cut(code, head), start - head, end - head, room)
            code = r.cut(code, 0, head) + elided(r.cut(code, head), first)
        elif height == 1 and r.width_of(code + tags) > width:
            code = abridged(code)
        rows = wrapped_code(code, width, most=height)
        rows += [()] * (height - len(rows))
        return [*rows[:-1], r.spread(rows[-1], tags, width)]


def _tagged(code: Row, tags: Row, width: int) -> list[Row]:
    """The code, with its tags at the end of the first row that has room for them."""
    rows = wrapped_code(code, width)
    if not tags:
        return rows
    for y, row in enumerate(rows):
        if r.width_of(row) + r.width_of(tags) < width:
            return [*rows[:y], r.spread(row, tags, width), *rows[y + 1 :]]
    return [*rows, r.spread((), tags, width)]


def _share(wants: list[int], urgent: list[int], height: int) -> list[int]:
    """Rows for each channel. They open in order of urgency while rows last; the rest fold."""
    heights = [1] * len(wants)
    spare = max(height - len(wants), 0)
    for index in urgent:
        heights[index] += (more := min(wants[index] - 1, spare))
        spare -= more
    # Even heights keep each channel in its place as lines come and go. The last needs no gap.
    if sum(max(rows, 2) for rows in heights[:-1]) + heights[-1] <= height:
        for even, index in product(range(2, TALLEST + 1), range(len(heights) - 1)):
            heights[index] += heights[index] < even and sum(heights) < height
    return heights
