"""The folds of `--exact`, written from their description, as a check on zici's own."""

import re
import unicodedata
from collections.abc import Mapping

# Zero-width characters, direction marks, the soft hyphen and variation selectors.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U000e0100-\U000e01ef]"
)
# The Han script.
HAN = re.compile(
    "[\u2e80-\u2fd5\u3005\u3007\u3021-\u3029\u3038-\u303b\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\U00020000-\U0003ffff]"
)
# Unicode's White_Space. Python's \s also takes the separators U+001C to U+001F.
WHITESPACE = re.compile(r"[^\S\x1c-\x1f]+")
LINE_BREAK = re.compile("\r\n|[\n\v\f\r\x85\u2028\u2029]")
# Combining accents, but not the strokes that make ≠ of =.
ACCENT = re.compile("[\u0300-\u0333\u0339-\u034e\u0350-\u036f]")
# Name dots, apostrophes, circles, pinyin's a and g, and letters that Unicode does not take apart.
LOOK_ALIKES = str.maketrans("•‧・∙⋅‘’ʼ○◯ɑⱭɡꞬØøĐđĦħıŁł", "·····'''〇〇aAgGOoDdHhiLl")
# Characters whose fold only a table knows: Han, and GBK's in the private use area.
TABULATED = re.compile(f"{HAN.pattern}|[\ue78d-\ue864]")


class _Characters(dict[int, str]):
    """What each character folds to, worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code))
        # An accent that stands alone, as in (￣▽￣), stays.
        if parts[0] == " " and ACCENT.match(parts, 1):
            parts = chr(code)
        else:
            parts = ACCENT.sub("", INVISIBLE.sub("", parts)).translate(LOOK_ALIKES)
        # str.lower() gives Σ another form at the end of a word, and a substring may end anywhere.
        self[code] = parts.lower().replace("ς", "σ")
        return self[code]


_CHARACTERS = _Characters()


def normalize(text: str) -> str:
    """The folds that need no table."""
    return unicodedata.normalize("NFC", text.translate(_CHARACTERS))


def fold(text: str, simplified: Mapping[int, str]) -> str:
    return WHITESPACE.sub(_gap, normalize(text).translate(simplified))


def _gap(run: re.Match[str]) -> str:
    text, start, end = run.string, run.start(), run.end()
    if start == 0 or end == len(text):
        return ""
    separates = "\t" in run[0] or len(LINE_BREAK.findall(run[0])) > 1
    beside_han = HAN.match(text, start - 1) or HAN.match(text, end)
    return "" if beside_han and not separates else " "
