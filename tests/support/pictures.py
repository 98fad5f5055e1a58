"""A terminal's cells as a PNG, from a tmux pane or a Textual app, for looking at."""

from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

WIDTH, HEIGHT, FONT_SIZE = 12, 24, 20
EIGHTHS = "▁▂▃▄▅▆▇█"


def app_lines(app):
    """The screen as it is painted, dialogs included: a list of segments for each row."""
    update = app.screen._compositor.render_update(full=True, screen_stack=app._background_screens)
    return [[segment for strip in line for segment in strip] for line in update.strips]


def app_text(app):
    return "\n".join("".join(segment.text for segment in line) for line in app_lines(app))


def ansi_lines(ansi):
    console = Console()
    return [list(line.render(console)) for line in Text.from_ansi(ansi).split("\n")]


def save_png(lines, path):
    columns = max(sum(cell_len(segment.text) for segment in line) for line in lines)
    image = Image.new("RGB", (columns * WIDTH, len(lines) * HEIGHT))
    draw = ImageDraw.Draw(image)
    for row, line in enumerate(lines):
        x = 0
        for text, style, _ in line:
            for character in text:
                width = cell_len(character) * WIDTH
                _cell(draw, x, row * HEIGHT, width, character, style or Style())
                x += width
    image.save(path)


def _cell(draw, x, y, width, character, style):
    ink = tuple(style.color.get_truecolor()) if style.color else (255, 255, 255)
    ground = tuple(style.bgcolor.get_truecolor(foreground=False)) if style.bgcolor else (0, 0, 0)
    if style.reverse:
        ink, ground = ground, ink
    right, bottom = x + max(width, 1) - 1, y + HEIGHT - 1
    draw.rectangle((x, y, right, bottom), ground)
    if character in EIGHTHS:
        draw.rectangle((x, y + HEIGHT * (7 - EIGHTHS.index(character)) // 8, right, bottom), ink)
    else:
        # The bold and slanted faces lack the characters that draw boxes.
        letter = character < "\u2190"
        font = _font(bool(style.bold) and letter, bool(style.italic) and letter)
        draw.text((x, y), character, ink, font)
    for drawn, drop in ((style.underline, HEIGHT - 2), (style.strike, HEIGHT // 2)):
        if drawn:
            draw.line((x, y + drop, right, y + drop), ink)


@cache
def _font(bold, italic):
    face = ("-" if bold or italic else "") + "Bold" * bold + "Oblique" * italic
    folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
    return ImageFont.truetype(folder / f"DejaVuSansMono{face}.ttf", FONT_SIZE)
