"""Draws the speed-ups as an SVG bar chart."""

from collections.abc import Sequence
from html import escape

from .rows import Row, figure

WIDTH, BARS_LEFT, BARS_WIDTH, TOP, ROW_HEIGHT = 780, 250, 340, 44, 44
# A page's theme need not be the browser's, which is all that an image can ask about. So the
# background is clear, and each colour has about 4:1 contrast with both white and near-black.
INK, ZICI, PEER = "#737b85", "#2479e0", "#8c959f"


def svg(rows: Sequence[Row], caption: str) -> str:
    """A pair of bars for each row, on one linear scale where the peer is 1."""
    unit = BARS_WIDTH / max(1.0, *(row.ratio or 0 for row in rows))
    height = TOP + ROW_HEIGHT * len(rows) + 24
    title = "zici's speed as a multiple of the peer's (longer is faster)"
    parts = [
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" role="img" fill="{INK}" font-size="13" '
            'font-family="system-ui, Helvetica, Arial, sans-serif">'
        ),
        f"<title>{escape(title)}</title>",
        _text(8, 22, title, 'font-size="15" font-weight="600"'),
    ]
    for number, row in enumerate(rows):
        parts += _pair(row, TOP + ROW_HEIGHT * number, unit)
    parts += [_text(8, height - 8, caption, 'font-size="12"'), "</svg>"]
    return "\n".join(parts) + "\n"


def _pair(row: Row, top: int, unit: float) -> list[str]:
    if row.theirs is None or row.ratio is None:
        return []
    length = row.ratio * unit
    ours = f"{figure(row.ratio)}×  zici, {figure(row.ours.median)} {row.unit}"
    theirs = f"{row.theirs.label}, {figure(row.theirs.median)} {row.unit}"
    return [
        _text(BARS_LEFT - 12, top + 20, row.work, 'text-anchor="end" font-weight="600"'),
        _bar(top, length, ZICI),
        _text(BARS_LEFT + length + 6, top + 12, ours, f'fill="{ZICI}" font-weight="600"'),
        _bar(top + 17, unit, PEER),
        _text(BARS_LEFT + unit + 6, top + 29, theirs, 'font-size="12"'),
    ]


def _bar(top: int, length: float, colour: str) -> str:
    return f'<rect x="{BARS_LEFT}" y="{top}" width="{length:.1f}" height="15" fill="{colour}"/>'


def _text(x: float, y: float, text: str, attributes: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" {attributes}>{escape(text.replace("`", ""))}</text>'
