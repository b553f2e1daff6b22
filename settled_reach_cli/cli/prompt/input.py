"""Reading commands: from a terminal, with completion and history, or from a pipe."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence

from settled_reach_cli.output.terminal import visible
from settled_reach_cli.scenarios.prompt_syntax import words_of


def piped_rows() -> Iterator[str]:
    """Yield a row at a time, so that a program can wait for each answer."""
    for row in getattr(sys.stdin, "buffer", sys.stdin) or ():
        yield row.decode("utf-8-sig", "replace") if isinstance(row, bytes) else row


def typed_rows(label: Callable[[], str], next_words: Callable[[Sequence[str]], Mapping[str, str]]) -> Iterator[str]:
    """Yield rows until Ctrl-D, or Ctrl-C on an empty row. Ctrl-C on a half-typed one only drops it."""
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import CompleteEvent, Completer, Completion
    from prompt_toolkit.document import Document
    from prompt_toolkit.output import ColorDepth

    class Words(Completer):
        def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
            typed = document.get_word_before_cursor(WORD=True)
            before = document.text_before_cursor
            offered = next_words(words_of(before[: len(before) - len(typed)]))
            # Ids share long openings, so a word from the middle of one finds it too.
            found = [word for word in offered if word.startswith(typed)] or [word for word in offered if typed in word]
            for word in found:
                hint = visible(" ".join(offered[word].split()))
                yield Completion(f'"{word}"' if " " in word else word, -len(typed), visible(word), hint)

    session: PromptSession[str] = PromptSession(
        completer=Words(),
        complete_while_typing=False,
        color_depth=ColorDepth.DEPTH_1_BIT if os.environ.get("NO_COLOR") else None,
    )
    while True:
        try:
            # Pasted text can hold several commands.
            yield from session.prompt([("bold", visible(label()))]).splitlines()
        except EOFError:
            return
        except KeyboardInterrupt:
            if not session.default_buffer.text:
                return
