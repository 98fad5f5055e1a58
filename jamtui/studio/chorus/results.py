"""A game's result as JSON, as lines for a terminal, and as files."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from jamtui.config.files import read_text
from jamtui.errors import JamError, UsageError
from jamtui.export.markup import table, tag
from jamtui.music.faults import fault_count
from jamtui.studio.chorus.game import Game, standing_of
from jamtui.studio.chorus.music import faults_of, frame_of, parts_of, piece_of
from jamtui.studio.chorus.rules import MOST_BARS, REST, VOICES, Bar, Grid, Mode, key_of
from jamtui.studio.chorus.score import credits_of, score_of
from jamtui.studio.keeping import write_text
from jamtui.studio.page import fault_table, roll_with_legend, studio_page
from jamtui.studio.tidal import tidal_file
from jamtui.text import counted, one_line

FORMATS = (".tidal", ".wav", ".flac", ".mid", ".html", ".json")

_Line = Annotated[tuple[Bar, ...], Meta(min_length=1, max_length=4 * MOST_BARS)]


class _GridFile(Struct):
    mode: str
    grid: tuple[_Line, _Line, _Line, _Line]
    chords: Annotated[tuple[int, ...], Meta(max_length=4 * MOST_BARS)] = ()
    """Roots as scale degrees, one a bar. Only the fault count reads them."""


def score_file(path: Path) -> dict[str, Any]:
    try:
        file = msgspec.json.decode(read_text(path), type=_GridFile)
        mode = msgspec.convert(file.mode.strip().lower(), Mode)
    except (msgspec.DecodeError, RecursionError) as error:
        raise JamError(
            f"{path}: {str(error).replace('`$.', '`')}; it takes a mode (ionian, dorian, aeolian "
            "or mixolydian) and a grid of 4 voices, by bar, of 16 tokens from -1 to 13"
        ) from error
    if len(set(map(len, file.grid))) > 1:
        raise JamError(f"{path}: the voices differ in length; give each the same number of bars")
    faults = fault_count(faults_of(file.grid, key_of(mode), file.chords))
    return _figures(file.grid, mode) | {"faults": faults}


def _figures(grid: Grid, mode: Mode) -> dict[str, Any]:
    score = score_of(grid, mode)
    return {
        "piece": round(score.piece, 6),
        "credits": [round(credit, 6) for credit in credits_of(grid, mode)],
        **{name: round(value, 6) for name, value in score._asdict().items()},
        "bars": len(grid[0]),
    }


def result_of(game: Game) -> dict[str, Any]:
    """Lists are by voice. It holds `mode`, `chords` and `grid`, so `--score` can read it."""
    setup = game.setup
    return _figures(game.grid, setup.mode) | {
        "faults": standing_of(game.grid, setup).faults,
        "voices": VOICES,
        "seats": [game.seat_name(voice) for voice in range(len(VOICES))],
        "seed": game.start.seed,
        "key": setup.key_name,
        "bpm": setup.bpm,
        "reason": game.ended.reason if game.ended else "unfinished",
        "mode": setup.mode,
        "chords": setup.roots,
        "grid": game.grid,
    }


def heading_of(game: Game) -> str:
    setup = game.setup
    chords = " ".join(map(str, setup.chords[:4]))
    return f"{setup.key_name} · {setup.bpm} bpm · {chords} · seed {game.start.seed}"


def result_lines(game: Game) -> list[str]:
    rows = _seat_rows(game)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    seats = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return [*_verdict(game), "", *seats]


def _verdict(game: Game) -> list[str]:
    score, _, faults = standing_of(game.grid, game.setup)
    length = counted(game.turn, "bar")
    if game.turn < game.setup.bars:
        length += f" of {game.setup.bars} ({'out of time' if game.ended else 'unfinished'})"
    return [
        f"Piece {score.piece:.2f} · {counted(faults, 'fault')} · {length}",
        " · ".join(f"{name} {value:.2f}" for name, value in score._asdict().items()),
    ]


def _seat_rows(game: Game) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("voice", "seat", "credit", "notes", "edits", "fallbacks")]
    for voice, credit in reversed(list(enumerate(credits_of(game.grid, game.setup.mode)))):
        played = [turn[voice] for turn in game.turns]
        counts = (
            sum(token != REST for bar in game.grid[voice] for token in bar),
            sum(bar.target < bar.turn for bar in played),
            sum(bool(bar.fallback) for bar in played),
        )
        name = one_line(game.seat_name(voice), 40)
        rows.append((VOICES[voice], name, f"{credit:+.2f}", *map(str, counts)))
    return rows


def export_game(game: Game, out: Path) -> None:
    suffix = out.suffix.lower()
    if suffix not in FORMATS:
        raise UsageError(f"cannot export a game to {out.name}; use {', '.join(FORMATS)}")
    if not game.turn:
        raise JamError("that game ended before its first bar, so there is nothing to export")
    piece = piece_of(game.grid, game.setup)
    if suffix == ".tidal":
        write_text(out, tidal_file(piece))
    elif suffix == ".mid":
        piece.write_midi(out)
    elif suffix == ".html":
        write_text(out, _page(game, piece.title))
    elif suffix == ".json":
        write_text(out, msgspec.json.encode(result_of(game)).decode() + "\n")
    else:
        piece.write_audio(out)


def _page(game: Game, title: str) -> str:
    setup = game.setup
    parts, faults = parts_of(game.grid, setup.key), faults_of(game.grid, setup.key, setup.roots)
    roll = roll_with_legend(parts, frame_of(game.turn, setup.key, setup.roots), faults)
    said = [(str(b.turn + 1), VOICES[b.voice], b.say) for bars in game.turns for b in bars if b.say]
    headline, details = _verdict(game)
    return studio_page(
        title,
        tag("header", tag("h1", title), tag("p", heading_of(game), kind="faint")),
        tag(
            "section",
            tag("h2", headline),
            tag("p", details, kind="faint"),
            roll,
            table(*_seat_rows(game)),
            fault_table(faults) if faults else "",
            table(("Turn", "Voice", "Said"), *said) if said else "",
        ),
    )
