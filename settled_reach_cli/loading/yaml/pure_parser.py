"""ruamel.yaml's Python parser, made to read as its C one does, for machines that the C one has no wheel for."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import ScalarEvent
from ruamel.yaml.parser import Parser
from ruamel.yaml.reader import Reader
from ruamel.yaml.scanner import Scanner


class PureParser:
    def __init__(self, text: str) -> None:
        yaml = YAML(typ="safe", pure=True)
        yaml.Reader, yaml.Scanner, yaml.Parser = _Reader, _Scanner, _Parser
        self._events = yaml.parse(text)

    def get_event(self) -> Any:
        """Return the next event, or None after the last."""
        try:
            event = next(self._events, None)
            getattr(event, "value", "").encode()  # raises on half of a surrogate pair
        except (AssertionError, OverflowError, ValueError) as error:  # `%YAML 1.9`, or an escape past Unicode's end
            raise YAMLError(str(error)) from None
        return event

    def raw_parse(self) -> None:
        while self.get_event():
            pass


class _Reader(Reader):
    def peek(self, index: int = 0) -> str:
        """Return a space for a tab inside a row, which the scanner would refuse. Values still get the tab."""
        char = super().peek(index)
        if char == "\t":
            at = self.pointer + index
            before = self.buffer[self.buffer.rfind("\n", 0, at) + 1 : at]
            if before.strip(" \t-") and not before.endswith("\\"):
                return " "
        return char


class _Scanner(Scanner):
    scanner_processing_version = (1, 1)


class _Parser(Parser):
    def parse_block_mapping_value(self) -> Any:
        """Return the value's first event. An empty one stands just after its colon, not at the next key."""
        colon = self.scanner.peek_token()
        event = super().parse_block_mapping_value()
        if isinstance(event, ScalarEvent) and event.start_mark.index == event.end_mark.index:
            event.start_mark = event.end_mark = colon.end_mark
        return event
