"""The patterns that describe YAML's grammar. Each has an example, which a test holds it to.

A pattern that is built from the format's own keys stands with its user, since this package knows no schema.
"""

import re
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any


class Pattern:
    """A regular expression that is compiled on first use, since most runs need few of them.

    It matches all of `example`, where that stands between `before` and `after`.
    """

    def __init__(self, source: str, flags: int = 0, *, example: str, before: str = "", after: str = "") -> None:
        self._source, self._flags = source, flags
        self.example, self.before, self.after = example, before, after

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self._source, self._flags)

    def match(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._regex.match(text, start, end)

    def fullmatch(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._regex.fullmatch(text, start, end)

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self._regex.search(text, start, end)

    def finditer(self, text: str, start: int = 0, end: int = sys.maxsize) -> Iterator[re.Match[str]]:
        return self._regex.finditer(text, start, end)

    def findall(self, text: str, start: int = 0, end: int = sys.maxsize) -> list[Any]:
        return self._regex.findall(text, start, end)

    def sub(self, new: str | Callable[[re.Match[str]], str], text: str) -> str:
        return self._regex.sub(new, text)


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
CONTENT_ROW = Pattern(r"^( *)([^ \t\r\n#][^\r\n]*)", re.M, example="  id: a")
ROW_BODY = Pattern(r"^ *([^ \t\r\n#][^\r\n]*)", re.M, example="  id: a")
NEXT_ROW = Pattern(r"\r?\n( *)([^\r\n]*)", example="\n  more words")
WHITESPACE = Pattern(r"[ \t\r\n]*", example=" \n  ")
SPACES_TO_ROW_END = Pattern(r"[ \t]*(?=[\r\n]|\Z)", example="  ")
EMPTY_ROW = Pattern(r"(?:\n|\r(?!\n))[ \t]*[\r\n]", example="\n  \n")
LOOSELY_SPACED_ROW = Pattern(
    rf"^(?P<indent>(?:{_SPACE}|-(?={_SPACE}))*+)"
    rf"(?:[\w<][\w.:<-]{{0,200}}?:(?P<gap>{_SPACE}+|(?=\r?$)))?(?P<rest>[^\r\n]*)",
    re.M,
    example="\t- id:\xa0a",
)
FALSE_SPACE = Pattern(f"[\t{FALSE_SPACES}]", example="\xa0")
CONTROL_CHARACTERS = Pattern(f"[{CONTROLS}]+", example="\x01\x02")
ODD_CHARACTER = Pattern(f"[\t{CONTROLS}{FALSE_SPACES}]", example="\t")

# What Git LFS keeps in place of a file: its hash, and its size
LFS_POINTER = Pattern(
    r"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize (\d{1,20})\s*",
    example=f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12\n",
)

# Documents and comments
DOCUMENT_BOUNDARY = Pattern(r"(?:---|\.\.\.)(?:\s|$)|%[A-Z]", example="---")
BEFORE_DOCUMENT = Pattern(r"(?:[ \r\n]|#[^\r\n]*+)*+", example="# a note\n\n")
DIRECTIVE_OR_DEEP_START = Pattern(r"%|[ \-?:]{100}", example="%")
COMMENT = Pattern(r"#(?<![^ \n]#)[^\n]*", example="# a note")
COMMENT_START = Pattern(r"(?:^|[ \t\n])#", example=" #")
COMMENT_AFTER_QUOTE = Pattern(r"""(?<=["'])[ \t]+# [^"'\n]*\Z""", example="  # a note", before='"')
COMMENT_AFTER_VALUE = Pattern(r"[ \t,]+#", example=",  #")

# Lists
DASH = Pattern(r"-(?:\s|$)", example="- ")
INDENTED_DASH = Pattern(r"(?:^|(?<=\r))( *)-( +(?=[^\s&#])|)", re.M, example="  - ", after="id: a")
BEFORE_FIRST_KEY = Pattern(r" *(?:- +)*", example="  - - ")
INDENT_AND_DASHES = Pattern(r"( *)((?:-(?: +|$))*)", example="  - -")
ITEM_WITH_ID = Pattern(r" *- +id:", example="  - id:")
ITEM_OR_TOP_KEY = Pattern(r"^(?: *- id:|\w+:)", re.M, example="lines:")
MISTYPED_ITEM = Pattern(r"[-–—•*] *\w+:|id:", example="• id:")
FALSE_DASH = Pattern(r"([–—•*]) *(?=\w+:)|-(?=\w+:)", example="— ", after="id: a")

# Keys
KEY = Pattern(r"(?:- +)*(\w+):(?:\s|$)", example="- id: ")
KEY_ON_NEXT_ROW = Pattern(r"\n( *)(?:- +)?([a-z_]+):(?:\s|$)", example="\n  - id: ")
KEY_OR_DASH_ON_NEXT_ROW = Pattern(r"\n *(?:- |[a-z_]+:(?:\s|$))", example="\n  - ")
KEY_WITHOUT_VALUE = Pattern(r"[^:]*(?::\s*(?:&\S+\s*)?(?:#.*)?)?$", example="lines: &all  # a note")
COLON = Pattern(r"[ \t]*:", example=" :")
ID_AND_VALUE = Pattern(r"""(?<!\w)id["']?:\s*["']?([\w.:-]+)""", example='id": "a_1')
INNER_KEY = Pattern(r" *(\w+):(?:\s|$)", example=" state: ")
KEY_COLON = Pattern(r":(?:\s|$)", example=": ")

# Anchors, aliases and tags
ANCHOR = Pattern(r"&([\w-]+)", example="&base")
ANCHOR_BEFORE_VALUE = Pattern(r"&([\w-]+)\s", example="&base ")
ALIAS = Pattern(r"\*([\w-]+)", example="*base")
ALIAS_AFTER_KEY = Pattern(rf"\s*:{_GAP}(\*[^\s,\[\]{{}}]+)", example=": *base")
ANCHORS_AND_TAGS = Pattern(r"(?:[&!]\S*(?:\s+#[^\r\n]*)*\s+)*", example="&base !!str ")

# Brackets and braces
FLOW_VALUE_STOP = Pattern(
    rf"(?P<placeholder>{PLACEHOLDER})"
    r"""|(?P<key>,(?:\s++(?:#[^\n]*+)?)*+["']?\w+["']?:(?=[\s\[{"]|$))"""
    r"|(?P<brace>\}(?=[ \t]*+(?:,\s*+(?:[{\]]|#\s|\Z)|\]\s|\]?\Z|(?<=\s)#|[\r\n])))"
    r"|\n *+(?:- |\w+:\s)|\n(?![\s}])",
    example=", mood:",
)
COMMA_OR_BRACE = Pattern(r" *[,}]", example=" }")
COMMA_AFTER_VALUE = Pattern(rf"({_GAP}),[ \t]*", example=" # a note\n, ")
LAST_COMMA = Pattern(r",(?:\s+#(?: [^\n]*)?)*", example=", # a note")
FLOW_INDICATOR = Pattern(r"[,\[\]{}?]|:(?!\w)", example=",")

# Scalars
QUOTED = Pattern(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""", re.S, example="'It''s late'")
DOUBLE_QUOTED_VALUE = Pattern(r'(?<=: )"(?:[^"\\\n]|\\.)*+"', example='"Hi"', before="text: ")
UNCLOSED_QUOTE = Pattern(r"""(?:- +)*\w+: +(?:\[(?:[^"'#]*, *)?)?(?:("[^"]*)|('[^']*))$""", example='text: "Hello')
PLAIN_TEXT = Pattern(r"[\w(“‘…—¿¡](?:[^:#]|:(?=\S)|(?<=\S)#)*(?<!\s)", example="Bay 4, at 10:30.")
PLAIN_NAME = Pattern(r"[^\W\d](?:[\w.:-]|(?<!:) (?=\w))*(?<!:)", example="npc:ada")
SIMPLE_SCALAR = Pattern(r'"[^"\\\n]*"|\w[\w .]*', example="Good day.")
NOT_TEXT_TO_SOME_READER = Pattern(r"(?i:y|n|yes|no|on|off|true|false|null)|\d[\w.:+-]*|\d{4}-\d.*", example="off")
NUMBER_OR_BOOLEAN = Pattern(r"[-+]?[\d.][\w.+-]{0,400}|[Tt](?:rue|RUE)|[Ff](?:alse|ALSE)", example="0x10")
NEEDS_ESCAPE = Pattern(f"[{UNWRITABLE}]", example="\n")
# Group 1 is an escape that prose seldom means: soup\bread, \N[1], this \ that, ¯\_(ツ)
ACCIDENTAL_ESCAPE = Pattern(r"\\(?:\\|([0abefvNLP]|r(?!\\n)|_(?=\()|(?<=\S \\) ))", example=r"\b")
MEANT_ESCAPE_OR_SIGN = Pattern(
    r"""\\(?:["'\\nt\r\n]|r\\n|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5})|["\\]""", example=r"\u00e9"
)
BLOCK_HEADER = Pattern(r"([|>])([-+\d]*)([^\r\n]*)(?:\r\n|\r|\n)?", example="|- # a note\n")
BLOCK_HEADER_ROW = Pattern(r"[|>][-+\d]*[ \t]*(?:#.*)?\r?\n", example=">-\n")
BLOCK_HEADER_AFTER_ANCHOR = Pattern(r"(?:[&!]\S* +)*[|>][-+\d]*[ \t]*(?:#|$)", example="&base |")
INDICATOR_FIRST = Pattern(r"[\[\]{}*&!|>@`%,]|[-?:](?:\s|$)", example="- ")

# What YAML 1.1 and 1.2 read differently
COLON_IN_WORD = Pattern(r""":(?<!["'\]}]:)(?=[^\s,\[\]{}])""", example=":", after="ada")
SURROGATE_PAIR = Pattern(r"\\\\|" + SURROGATE_ESCAPES.format(r"\\"), example="\\ud83d\\ude00")

# One token of a row that may be unfinished
TOKEN = Pattern(
    rf"""(?P<comment>\#.*)|(?P<sign>[,\[\]{{}}])|-(?=\s|$)|[&!]\S*
    |(?:"(?P<double>(?:[^"\\]|\\.)*)"?|'(?P<single>[^']*)'?|(?P<plain>{_WORD}(?:[ ]+(?!\#){_WORD})*))
    (?P<colon>[ ]*:(?![^\s"\[{{]))?""",
    re.X,
    example='"mood":',
)

# What sends a file down the careful path. Each is listed under its first character, which `in` finds faster.
_OPENS_VALUE = r"{0}(?<![^\s\[{{,]{0})"
# The sign opens a value, and either more follows it on its row or a bracket is still open.
_NO_BLOCK_HEADER = _OPENS_VALUE + r"(?![-+\d]* *\r?\n)|(?:[\[{{]|[\]}}]\s*,)(?:[^\[\]{{}}]*?[\s,])?{0}"
UNSAFE_FOR_FAST_PATH = {
    # An anchor, tag or alias, maybe.
    **{sign: Pattern(_OPENS_VALUE.format(re.escape(sign)), example=sign) for sign in "&!*"},
    "<": Pattern("<<", example="<<"),
    # What yaml-rs allows in braces, though YAML does not.
    **{sign: Pattern(_NO_BLOCK_HEADER.format(re.escape(sign)), example=sign) for sign in ">|"},
    "?": Pattern(_OPENS_VALUE.format(r"\?") + r"[,\]}]", example="?]"),
    # Another document, a git merge, or nesting deep enough to crash yaml-rs.
    "\n": Pattern(r"\n(?:\.\.\.|%|===|[ \-?:]{100})", example="\n..."),
}

# Deep nesting, or a list for an alias to repeat
SIGNS_OF_EXCESS = (
    Pattern(r"\n[ \-?:]{32}", example="\n" + "- " * 16),
    Pattern(r"\[(?:[^\[\]{}]{0,80}+[\[{]){12}", example="[" * 13),
    Pattern(r"\{(?:[^\[\]{}]{0,80}+[\[{]){12}", example="{" + "a: {" * 12),
    Pattern(r"&(?<!\S&)\w+\s+[\[{*-]", example="&many ["),
)
