"""The standard streams, made to behave alike on every system when they are not a terminal."""

import errno
import io
import os
import stat
import sys
from typing import Any, TextIO

from settled_reach_cli.model.problems import SrError


class Redirected(io.FileIO):
    """A file, pipe or null device. If its reader has gone, the rest is dropped and the exit code stays true."""

    _has_failed = False

    def isatty(self) -> bool:
        return False

    def write(self, data: Any) -> int:
        try:
            if not self._has_failed:
                return os.write(self.fileno(), data)
        except OSError as error:
            self._has_failed = True
            if not self._is_closed_pipe(error):
                raise SrError(
                    f"The output could not be written: {error.strerror}.", "Make room, or send it somewhere else."
                ) from error
        return len(data)

    def _is_closed_pipe(self, error: OSError) -> bool:
        if error.errno == errno.EINVAL:  # as Windows reports one
            return stat.S_ISFIFO(os.fstat(self.fileno()).st_mode)
        return isinstance(error, ConnectionError)


def prepare_streams() -> None:
    sys.stdout, sys.stderr = _output(sys.stdout), _output(sys.stderr)
    if sys.stdin and sys.stdin.isatty() and not _is_terminal(sys.stdin):
        sys.stdin = io.TextIOWrapper(io.BufferedReader(Redirected(sys.stdin.fileno(), closefd=False)), "utf-8")


def _output(stream: TextIO) -> TextIO:
    """Return the stream to write to. Redirected, it is UTF-8 unless PYTHONIOENCODING says, and keeps line ends."""
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if _is_terminal(stream):
        stream.reconfigure(errors="backslashreplace")
        return stream
    return io.TextIOWrapper(
        io.BufferedWriter(Redirected(stream.fileno(), "w", closefd=False)),
        encoding=os.environ.get("PYTHONIOENCODING", "").partition(":")[0] or "utf-8",
        errors="backslashreplace",
        newline="\n",
        line_buffering=stream.line_buffering or stream.write_through,
    )


def _is_terminal(stream: TextIO) -> bool:
    if sys.platform == "win32" and stream.isatty():  # which is true of NUL too
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()
