"""The blocks of a .tidal file, to choose from."""

from collections.abc import Collection, Sequence

from jamtui.pattern.blocks import Block
from jamtui.ui import rows as r
from jamtui.ui.canvas import Canvas, entitle
from jamtui.ui.code import folded, highlighted, wrapped_code
from jamtui.ui.rows import Row, inked

LONGEST_SHOWN = 2000


class BlockList(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._blocks: Sequence[Block] = ()
        self._index = 0
        self._start = 0
        self._playing: Collection[str] = ()

    def show(
        self, title: str, blocks: Sequence[Block], index: int, playing: Collection[str]
    ) -> None:
        """A block that holds one of the `playing` expressions says so."""
        self._blocks, self._index, self._playing = blocks, index, playing
        entitle(self, title, f"block {index + 1} of {len(blocks)}" if blocks else "")
        self.redraw()

    def draw(self, width: int, height: int) -> list[Row]:
        self.targets = ()
        if not self._blocks:
            return [inked("  no code here yet; it appears when the file is saved", "muted italic")]
        margin = len(str(self._blocks[-1].line)) + 1
        most = max(1, height - min(2, len(self._blocks) - 1))
        opened = wrapped_code(_code(self._blocks[self._index]), width - margin - 11, most=most)
        listed = height - len(opened) + 1
        self._start = r.window_start(len(self._blocks), listed, self._index, self._start)
        rows: list[Row] = []
        targets: list[int] = []
        for index in range(self._start, min(self._start + listed, len(self._blocks))):
            block, chosen = self._blocks[index], index == self._index
            first, *rest = opened if chosen else [folded(_code(block))]
            playing = any(line.expression in self._playing for line in block.statements)
            number = inked(f"{block.line:>{margin - 1}} ", "muted")
            rows.append(
                r.chosen_row(number + first, inked("playing" * playing, "good"), width, chosen)
            )
            rows += [
                r.under(r.fitted(r.gap(margin + 2) + row, width), "on selected") for row in rest
            ]
            targets += [index] * (1 + len(rest))
        self.targets = targets
        return rows


def _code(block: Block) -> Row:
    return highlighted(block.text[:LONGEST_SHOWN].expandtabs())
