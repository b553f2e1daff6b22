"""Writing a string as a YAML scalar, and telling its single quotes from the apostrophes of 'bout and leavin'."""

import re

from settled_reach_cli.loading.yaml import patterns

_SHORT_ESCAPES = {"\n": r"\n", "\t": r"\t", "\r": r"\r"}
# Openings that are hardly ever a whole word, and those that often are.
_CLIPPED = (
    r"bout(?! of)|cause(?! of| and| unknown)|cos|coz|cuz|cept|em|ere|ello|fraid|gainst|kay|neath|nother|nuff|scuse"
    r"|spose|sup|til|tis|tisn|twas|tween|twere|twill|twixt|twould"
)
_SUSPECT = re.compile(rf" '(?=(?i:{_CLIPPED})\b|[^']*+(?<=in|IN))([^']*+)'(?!')")

_MAYBE_CLIPPED = r"bout|cause|course|cross|e|er|fore|im|less|long|member|n|ow|round|sides|specially|till|way|\d0s"
_CLIPPED_START = re.compile(rf"(?:{_CLIPPED})\b", re.I)
_MAYBE_CLIPPED_START = re.compile(rf"(?:{_MAYBE_CLIPPED})\b", re.I)
_WHOLE_START = re.compile(
    r"(?:i|it|you|your|we|he|she|they|that|this|there|here|the|what|who|where|when|why|how|let|my|no|not|yes|well"
    r"|don|can|won|didn|doesn|isn|wasn|aren|couldn|wouldn|shouldn|please|sorry|hello|keep|stop|look)\b",
    re.I,
)
_DROPPED_G = re.compile(r"\b(?:[a-z]*[aeiouy][a-z]*in|[A-Z]*[AEIOUY][A-Z]*IN)\Z")
_WHOLE_IN = re.compile(
    r"(?:ain|[^dg]oin|(?:pl|v|r|t)ein|toxin|\b(?:admin|aspirin|basin|begin|bulletin|cabin|chagrin|coffin|cousin|goblin"
    r"|insulin|login|margin|muffin|napkin|origin|plugin|pumpkin|resin|ruin|satin|urchin|vermin|violin|vitamin"
    r"|within|akin|assassin|dolphin|penguin|raisin))\Z",
    re.I,
)
_MAYBE_APOSTROPHE_NEXT = re.compile(r"(?:in|s|\b(?:o|ol|an|n|th|wi|yo|mo|fo|li|ma|jus|las))\Z", re.I)


class Verbatim(str):
    """A value that is YAML already, on one row."""


def double_quoted(words: str) -> str:
    """Return the words in double quotes, with quotes and backslashes escaped. Rows stay wrapped as they are."""
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"') + '"'


def accidental_escape(text: str) -> re.Match[str] | None:
    """Return the first escape that YAML knows but a writer is unlikely to mean."""
    return next((each for each in patterns.ACCIDENTAL_ESCAPE.finditer(text) if each[1]), None)


def requoted(typed: str) -> str:
    """Return, in double quotes, what was typed between two. Meant escapes stay, and other backslashes become text."""
    has_stray = "\\" in patterns.MEANT_ESCAPE_OR_SIGN.findall(typed)

    def mended(found: re.Match[str]) -> str:
        sign = found[0]
        if sign == r"\'":
            return "'"
        # Beside a stray backslash, as in C:\Users\new, the n is likelier a letter.
        opens_word = sign in (r"\n", r"\t") and typed[found.end() : found.end() + 1].islower()
        return "\\" + sign if len(sign) == 1 or (has_stray and opens_word) else sign

    return f'"{patterns.MEANT_ESCAPE_OR_SIGN.sub(mended, typed)}"'


def write_scalar(value: str, style: str = "", flow: bool = False) -> str:
    """Return the value on one row: plain or single-quoted if `style` asks and it can be, else double-quoted."""
    if isinstance(value, Verbatim):
        return value
    if not patterns.NEEDS_ESCAPE.search(value):
        if style == "'" and not may_be_elided(value):
            return "'" + value.replace("'", "''") + "'"
        if not style and _can_be_plain(value, flow):
            return value
    return patterns.NEEDS_ESCAPE.sub(_yaml_escape, double_quoted(value))


def _can_be_plain(value: str, flow: bool) -> bool:
    """Return whether every YAML reader, the game's included, would read the value unquoted as this text."""
    if not patterns.PLAIN_TEXT.fullmatch(value) or patterns.NOT_TEXT_TO_SOME_READER.fullmatch(value):
        return False
    return not (flow and patterns.FLOW_INDICATOR.search(value))


def _yaml_escape(char: re.Match[str]) -> str:
    if char[0] == "\r" and not char.string.startswith("\n", char.end()):
        return r"\u000D"  # a lone \r looks like a slip, as in left\right
    return _SHORT_ESCAPES.get(char[0]) or f"\\u{ord(char[0]):04X}"


def _starts_clipped(words: str) -> bool:
    return bool(_CLIPPED_START.match(words))


def _ends_clipped(words: str) -> bool:
    last = words[-30:]
    return bool(_DROPPED_G.search(last)) and not _WHOLE_IN.search(last)


def may_be_elided(words: str) -> bool:
    """Return whether single quotes around these words look like apostrophes. Whoever types `''` means quotes."""
    return "'" not in words and (_starts_clipped(words) or _ends_clipped(words))


def is_surely_elided(words: str) -> bool:
    return _ends_clipped(words) and (_starts_clipped(words) or bool(_MAYBE_CLIPPED_START.match(words)))


def is_surely_quoted(words: str) -> bool:
    """Return whether neither quote can be an apostrophe. No list holds every elision, so this asks for a whole word."""
    return bool(_WHOLE_START.match(words)) and not _MAYBE_APOSTROPHE_NEXT.search(words[-8:])


def with_apostrophes(words: str) -> str:
    """Return the words, with those of the two quotes that are likelier to be apostrophes."""
    has_first = _starts_clipped(words) or (_ends_clipped(words) and not _WHOLE_START.match(words))
    has_last = _ends_clipped(words) or (has_first and words[-1:].isalpha())
    return "'" * has_first + words + "'" * has_last


def may_misread_quotes(text: str) -> bool:
    """Return whether a file may hold something in quotes that was not meant so. It is quick, and errs towards yes."""
    if "\\" in text and accidental_escape(text):
        return True
    at = text.find(" '") if "'" in text else -1
    while at >= 0 and (found := _SUSPECT.search(text, at)):
        if not text[found.start() - 1].isalnum() and may_be_elided(found[1]):
            return True
        at = found.start() + 1
    return False
