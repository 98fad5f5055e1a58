"""Fuzzes the parsers with atheris: every input must give a result or a located error, quickly.

python -m benchmarks.fuzz [SECONDS_EACH] [TARGET...]
"""

import contextlib
import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import atheris

with contextlib.redirect_stderr(io.StringIO()), atheris.instrument_imports(include=["jamtui"]):
    from jamtui.pattern.blocks import split_blocks
    from jamtui.pattern.errors import PatternError
    from jamtui.pattern.lexer import TidalLexer
    from jamtui.pattern.mini import parse_mini, print_mini
    from jamtui.pattern.names import known_names
    from jamtui.pattern.parser import parse, print_tree
    from jamtui.pattern.query import is_pure, onsets, period
    from jamtui.studio.notation import Meter, NotationError, parse_part

from tests.support.tidal_expressions import expressions

# Instrumented code is several times slower than the real thing.
SLOWEST_SECONDS = 3


def mini_notation(text: str) -> None:
    root = parse_mini(text)
    try:
        printed = print_mini(root)
    except PatternError as error:
        # The printer has the tree alone, so its errors hold an offset and no text.
        raise error.inside(text, 0) from None
    assert print_mini(parse_mini(printed)) == printed
    onsets(f'n "{text}"', 0, 1)


def expression(text: str) -> None:
    assert "".join(piece for *_, piece in TidalLexer().get_tokens_unprocessed(text)) == text
    is_pure(text)
    assert print_tree(parse(text), text) == text
    period(text)
    onsets(text, 1, 2)


def tidal_file(text: str) -> None:
    for block in split_blocks(text):
        for statement in block.statements:
            assert statement.code.endswith((statement.expression or "").lstrip())


def song_notation(text: str) -> None:
    try:
        parse_part("lead", text, Meter(3, 4))
    except NotationError as error:
        assert error.slips and all(slip.bar >= 1 for slip in error.slips)


TARGETS = {
    "mini": mini_notation,
    "expression": expression,
    "file": tidal_file,
    "song": song_notation,
}


def seeds(target: str) -> list[str]:
    if target == "song":
        return ["C4/4 E4/8 r/8 G#4/4~ | G#4/2. | Bb3/4. r/8 C7/4"]
    lines = expressions(150, seed=0)
    if target == "mini":
        return [text for line in lines for text in line.split('"')[1::2]]
    if target == "file":
        return [Path(__file__).parents[1].joinpath("tests/pattern/set.tidal").read_text("utf-8")]
    return [*lines, *(f'{name} 2 $ s "a b"' for name in known_names()[::4])]


def fuzz(target: str, seconds: str, folder: Path) -> None:
    def attempt(data: bytes) -> None:
        start = time.process_time()
        try:
            TARGETS[target](data.decode(errors="replace"))
        except PatternError as error:
            assert 0 <= error.offset <= len(error.source), error
        assert time.process_time() - start < SLOWEST_SECONDS

    for number, seed in enumerate(seeds(target)):
        (folder / str(number)).write_text(seed, "utf-8")
    flags = [f"-max_total_time={seconds}", "-max_len=2000", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], str(folder), *flags, "-timeout=60"], attempt)
    atheris.Fuzz()


def main(seconds: str = "40", *targets: str) -> None:
    if targets[:1] == ("--in",):
        return fuzz(targets[2], seconds, Path(targets[1]))
    for target in targets or TARGETS:
        # The fuzzer ends its process, so each target gets its own.
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "benchmarks.fuzz", seconds, "--in", folder, target]
            run = subprocess.run(command, capture_output=True, text=True, errors="replace")
            failures = [file.read_bytes() for file in Path(folder).glob("*-*")]
        print(f"{target}: {len(failures)} failures (goal 0)")
        print(f"{run.stdout[-900:]}{failures}" if run.returncode else run.stderr.splitlines()[-1])
    return None


if __name__ == "__main__":
    main(*sys.argv[1:])
