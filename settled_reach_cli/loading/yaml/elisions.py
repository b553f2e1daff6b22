"""Telling YAML's single quotes from the apostrophes of 'bout and leavin'. Each function takes what stands between."""

import re

# Openings that are hardly ever a whole word, and those that often are.
CLIPPED = (
    r"bout(?! of)|cause(?! of| and| unknown)|cos|coz|cuz|cept|em|ere|ello|fraid|gainst|kay|neath|nother|nuff|scuse"
    r"|spose|sup|til|tis|tisn|twas|tween|twere|twill|twixt|twould"
)
_MAYBE_CLIPPED = r"bout|cause|course|cross|e|er|fore|im|less|long|member|n|ow|round|sides|specially|till|way|\d0s"
_CLIPPED_START = re.compile(rf"(?:{CLIPPED})\b", re.I)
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


def starts_clipped(words: str) -> bool:
    return bool(_CLIPPED_START.match(words))


def ends_clipped(words: str) -> bool:
    last = words[-30:]
    return bool(_DROPPED_G.search(last)) and not _WHOLE_IN.search(last)


def may_be_elided(words: str) -> bool:
    """Return whether single quotes around these words look like apostrophes. Whoever types `''` means quotes."""
    return "'" not in words and (starts_clipped(words) or ends_clipped(words))


def is_surely_elided(words: str) -> bool:
    return ends_clipped(words) and (starts_clipped(words) or bool(_MAYBE_CLIPPED_START.match(words)))


def is_surely_quoted(words: str) -> bool:
    """Return whether neither quote can be an apostrophe. No list holds every elision, so this asks for a whole word."""
    return bool(_WHOLE_START.match(words)) and not _MAYBE_APOSTROPHE_NEXT.search(words[-8:])


def with_apostrophes(words: str) -> str:
    """Return the words, with those of the two quotes that are likelier to be apostrophes."""
    has_first = starts_clipped(words) or (ends_clipped(words) and not _WHOLE_START.match(words))
    has_last = ends_clipped(words) or (has_first and words[-1:].isalpha())
    return "'" * has_first + words + "'" * has_last
