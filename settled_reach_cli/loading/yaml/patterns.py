"""The patterns that describe YAML's grammar. Each has an example, which a test holds it to.

A pattern that is built from the format's own keys stands with its user, since this package knows no schema.
"""

import re
from collections.abc import Callable
from typing import Any, cast


class Pattern:
    """Stands for a regular expression until its first use, since most runs need few of them.

    It matches all of `example`, where that stands between `before` and `after`.
    """

    def __init__(self, source: str, flags: int = 0, *, example: str, before: str = "", after: str = "") -> None:
        self._source, self._flags = source, flags
        self.example, self.before, self.after = example, before, after

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, method)
        return method


_pattern = cast("Callable[..., re.Pattern[str]]", Pattern)


# Parts of patterns
SHIELDS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5"  # noncharacters, which no file may hold
CONTROLS = f"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff{SHIELDS}"
ZERO_WIDTH = "\u200b\u200e\u200f\u2060\ufeff"
FALSE_SPACES = f"\xa0\u1680\u2000-\u200a\u202f\u205f\u3000{ZERO_WIDTH}"
_SPACE = f"[ \t{FALSE_SPACES}]"
UNWRITABLE = "\x00-\x1f\x7f-\x9f\u2028\u2029\ufdd0-\ufdef\ufeff\ufffe\uffff"
PLACEHOLDER = r"\{[\w .]+\}"
_GAP = r"(?:\s|#[^\r\n]*)*+"
_WORD = r"(?:[^\s,\[\]{}:]|:(?![\s,\[\]{}]|$))+"
SURROGATE_ESCAPES = (
    r"{0}u([dD][89abAB][0-9a-fA-F]{{2}}){0}u([dD][c-fC-F][0-9a-fA-F]{{2}})"  # JSON writes an emoji as two escapes
)

# Rows and their indentation
CONTENT_ROW = _pattern(r"^( *)([^ \t\r\n#][^\r\n]*)", re.M, example="  id: a")
ROW_BODY = _pattern(r"^ *([^ \t\r\n#][^\r\n]*)", re.M, example="  id: a")
NEXT_ROW = _pattern(r"\r?\n( *)([^\r\n]*)", example="\n  more words")
WHITESPACE = _pattern(r"[ \t\r\n]*", example=" \n  ")
SPACES_TO_ROW_END = _pattern(r"[ \t]*(?=[\r\n]|\Z)", example="  ")
EMPTY_ROW = _pattern(r"(?:\n|\r(?!\n))[ \t]*[\r\n]", example="\n  \n")
LOOSELY_SPACED_ROW = _pattern(
    rf"^(?P<indent>(?:{_SPACE}|-(?={_SPACE}))*+)"
    rf"(?:[\w<][\w.:<-]{{0,200}}?:(?P<gap>{_SPACE}+|(?=\r?$)))?(?P<rest>[^\r\n]*)",
    re.M,
    example="\t- id:\xa0a",
)
FALSE_SPACE = _pattern(f"[\t{FALSE_SPACES}]", example="\xa0")
CONTROL_CHARACTERS = _pattern(f"[{CONTROLS}]+", example="\x01\x02")
ODD_CHARACTER = _pattern(f"[\t{CONTROLS}{FALSE_SPACES}]", example="\t")

# What Git LFS keeps in place of a file: its hash, and its size
LFS_POINTER = _pattern(
    r"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d{1,20})\s*",
    example=f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n",
)

# Documents and comments
DOCUMENT_BOUNDARY = _pattern(r"(?:---|\.\.\.)(?:\s|$)|%[A-Z]", example="---")
BEFORE_DOCUMENT = _pattern(r"(?:[ \r\n]|#[^\r\n]*+)*+", example="# a note\n\n")
DIRECTIVE_OR_DEEP_START = _pattern(r"%|[ \-?:]{100}", example="%")
COMMENT = _pattern(r"#(?<![^ \n]#)[^\n]*", example="# a note")
COMMENT_START = _pattern(r"(?:^|[ \t\n])#", example=" #")
COMMENT_AFTER_QUOTE = _pattern(r"""(?<=["'])[ \t]+# [^"'\n]*\Z""", example="  # a note", before='"')
COMMENT_AFTER_VALUE = _pattern(r"[ \t,]+#", example=",  #")

# Lists
DASH = _pattern(r"-(?:\s|$)", example="- ")
INDENTED_DASH = _pattern(r"(?:^|(?<=\r))( *)-( +(?=[^\s&#])|)", re.M, example="  - ", after="id: a")
BEFORE_FIRST_KEY = _pattern(r" *(?:- +)*", example="  - - ")
INDENT_AND_DASHES = _pattern(r"( *)((?:-(?: +|$))*)", example="  - -")
ITEM_WITH_ID = _pattern(r" *- +id:", example="  - id:")
ITEM_OR_TOP_KEY = _pattern(r"^(?: *- id:|\w+:)", re.M, example="lines:")
MISTYPED_ITEM = _pattern(r"[-–—•*] *\w+:|id:", example="• id:")
FALSE_DASH = _pattern(r"([–—•*]) *(?=\w+:)|-(?=\w+:)", example="— ", after="id: a")

# Keys
KEY = _pattern(r"(?:- +)*(\w+):(?:\s|$)", example="- id: ")
KEY_ON_NEXT_ROW = _pattern(r"\n( *)(?:- +)?([a-z_]+):(?:\s|$)", example="\n  - id: ")
KEY_OR_DASH_ON_NEXT_ROW = _pattern(r"\n *(?:- |[a-z_]+:(?:\s|$))", example="\n  - ")
KEY_WITHOUT_VALUE = _pattern(r"[^:]*(?::\s*(?:&\S+\s*)?(?:#.*)?)?$", example="lines: &all  # a note")
COLON = _pattern(r"[ \t]*:", example=" :")
ID_AND_VALUE = _pattern(r"""(?<!\w)id["']?:\s*["']?([\w.:-]+)""", example='id": "a_1')
ANY_KEY = _pattern(r"""\b(\w+)["']?[ \t]*:""", example='role" :')
TOP_KEY = _pattern(r"""(?:^|(?<=\r))["']?(\w[\w.-]*)["']?[ \t]*:""", re.M, example="lines:")
INNER_KEY = _pattern(r" *(\w+):(?:\s|$)", example=" state: ")
KEY_COLON = _pattern(r":(?:\s|$)", example=": ")

# Anchors, aliases and tags
ANCHOR = _pattern(r"&([\w-]+)", example="&base")
ANCHOR_BEFORE_VALUE = _pattern(r"&([\w-]+)\s", example="&base ")
ALIAS = _pattern(r"\*([\w-]+)", example="*base")
ALIAS_AFTER_KEY = _pattern(rf"\s*:{_GAP}(\*[^\s,\[\]{{}}]+)", example=": *base")
ANCHORS_AND_TAGS = _pattern(r"(?:[&!]\S*(?:\s+#[^\r\n]*)*\s+)*", example="&base !!str ")

# Brackets and braces
FLOW_VALUE_STOP = _pattern(
    rf"(?P<placeholder>{PLACEHOLDER})"
    r"""|(?P<key>,(?:\s++(?:#[^\n]*+)?)*+["']?\w+["']?:(?=[\s\[{"]|$))"""
    r"|(?P<brace>\}(?=[ \t]*+(?:,\s*+(?:[{\]]|#\s|\Z)|\]\s|\]?\Z|(?<=\s)#|[\r\n])))"
    r"|\n *+(?:- |\w+:\s)|\n(?![\s}])",
    example=", mood:",
)
COMMA_OR_BRACE = _pattern(r" *[,}]", example=" }")
COMMA_AFTER_VALUE = _pattern(rf"({_GAP}),[ \t]*", example=" # a note\n, ")
LAST_COMMA = _pattern(r",(?:\s+#(?: [^\n]*)?)*", example=", # a note")
FLOW_INDICATOR = _pattern(r"[,\[\]{}?]|:(?!\w)", example=",")

# Scalars
QUOTED = _pattern(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""", re.S, example="'It''s late'")
DOUBLE_QUOTED_VALUE = _pattern(r'(?<=: )"(?:[^"\\\n]|\\.)*+"', example='"Hi"', before="text: ")
UNCLOSED_QUOTE = _pattern(r"""(?:- +)*\w+: +(?:\[(?:[^"'#]*, *)?)?(?:("[^"]*)|('[^']*))$""", example='text: "Hello')
PLAIN_TEXT = _pattern(r"[\w(“‘…—¿¡](?:[^:#]|:(?=\S)|(?<=\S)#)*(?<!\s)", example="Bay 4, at 10:30.")
PLAIN_NAME = _pattern(r"[^\W\d](?:[\w.:-]|(?<!:) (?=\w))*(?<!:)", example="npc:ada")
SIMPLE_SCALAR = _pattern(r'"[^"\\\n]*"|\w[\w .]*', example="Good day.")
NOT_TEXT_TO_SOME_READER = _pattern(r"(?i:y|n|yes|no|on|off|true|false|null)|\d[\w.:+-]*|\d{4}-\d.*", example="off")
NUMBER_OR_BOOLEAN = _pattern(r"[-+]?[\d.][\w.+-]{0,400}|[Tt](?:rue|RUE)|[Ff](?:alse|ALSE)", example="0x10")
NEEDS_ESCAPE = _pattern(f"[{UNWRITABLE}]", example="\n")
# Group 1 is an escape that prose seldom means: soup\bread, \N[1], this \ that, ¯\_(ツ)
ACCIDENTAL_ESCAPE = _pattern(r"\\(?:\\|([0abefvNLP]|r(?!\\n)|_(?=\()|(?<=\S \\) ))", example=r"\b")
MEANT_ESCAPE_OR_SIGN = _pattern(
    r"""\\(?:["'\\nt\r\n]|r\\n|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5})|["\\]""", example=r"\u00e9"
)
BLOCK_HEADER = _pattern(r"([|>])([-+\d]*)([^\r\n]*)(?:\r\n|\r|\n)?", example="|- # a note\n")
BLOCK_HEADER_ROW = _pattern(r"[|>][-+\d]*[ \t]*(?:#.*)?\r?\n", example=">-\n")
BLOCK_HEADER_AFTER_ANCHOR = _pattern(r"(?:[&!]\S* +)*[|>][-+\d]*[ \t]*(?:#|$)", example="&base |")
INDICATOR_FIRST = _pattern(r"[\[\]{}*&!|>@`%,]|[-?:](?:\s|$)", example="- ")

# What YAML 1.1 and 1.2 read differently
COLON_IN_WORD = _pattern(r""":(?<!["'\]}]:)(?=[^\s,\[\]{}])""", example=":", after="ada")
SURROGATE_PAIR = _pattern(r"\\\\|" + SURROGATE_ESCAPES.format(r"\\"), example="\\ud83d\\ude00")

# One token of a row that may be unfinished
TOKEN = _pattern(
    rf"""(?P<comment>\#.*)|(?P<sign>[,\[\]{{}}])|-(?=\s|$)|[&!]\S*
    |(?:"(?P<double>(?:[^"\\]|\\.)*)"?|'(?P<single>[^']*)'?|(?P<plain>{_WORD}(?:[ ]+(?!\#){_WORD})*))
    (?P<colon>[ ]*:(?![^\s"\[{{]))?""",
    re.X,
    example='"mood":',
)

# What sends a file down the slow path. Each is listed under its first character, which `in` finds faster.
_OPENS_VALUE = r"{0}(?<![^\s\[{{,]{0})"
# The sign opens a value, and either more follows it on its row or a bracket is still open.
_NO_BLOCK_HEADER = _OPENS_VALUE + r"(?![-+\d]* *\r?\n)|(?:[\[{{]|[\]}}]\s*,)(?:[^\[\]{{}}]*?[\s,])?{0}"
UNSAFE_FOR_FAST_PATH = {
    # An anchor, tag or alias, maybe.
    **{sign: _pattern(_OPENS_VALUE.format(re.escape(sign)), example=sign) for sign in "&!*"},
    "<": _pattern("<<", example="<<"),
    # What yaml-rs allows in braces, though YAML does not.
    **{sign: _pattern(_NO_BLOCK_HEADER.format(re.escape(sign)), example=sign) for sign in ">|"},
    "?": _pattern(_OPENS_VALUE.format(r"\?") + r"[,\]}]", example="?]"),
    # Another document, a git merge, or nesting deep enough to crash yaml-rs.
    "\n": _pattern(r"\n(?:\.\.\.|%|===|[ \-?:]{100})", example="\n..."),
}

# Deep nesting, or a list for an alias to repeat
SIGNS_OF_EXCESS = (
    _pattern(r"\n[ \-?:]{32}", example="\n" + "- " * 16),
    _pattern(r"\[(?:[^\[\]{}]{0,80}+[\[{]){12}", example="[" * 13),
    _pattern(r"\{(?:[^\[\]{}]{0,80}+[\[{]){12}", example="{" + "a: {" * 12),
    _pattern(r"&(?<!\S&)\w+\s+[\[{*-]", example="&many ["),
)


def has_later_document(text: str) -> bool:
    """Return whether a `---` stands below anything but comments."""
    last = text.rfind("\n---")
    return last >= 0 and not BEFORE_DOCUMENT.fullmatch(text, 0, last)


def surrogates_joined(high: str, low: str) -> str:
    """Return the character that the two groups of `SURROGATE_ESCAPES` spell."""
    return bytes.fromhex(high + low).decode("utf-16-be")
