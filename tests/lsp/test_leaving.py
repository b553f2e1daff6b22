"""How the server's process ends."""

import json
import subprocess

import pytest
from helpers.project import SR


def framed(method):
    message = {"jsonrpc": "2.0", "method": method}
    if method in ("initialize", "shutdown"):
        message["id"] = method
    if method == "initialize":
        message["params"] = {"capabilities": {}}
    if method == "initialized":
        message["params"] = {}
    body = json.dumps(message).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


@pytest.mark.parametrize(("last", "code"), [(["shutdown", "exit"], 0), (["exit"], 1), ([], 0), (["initialized"], 0)])
def test_the_exit_code_is_the_protocols_and_nothing_is_printed(desk, last, code):
    sent = b"".join(map(framed, ["initialize", *last]))
    done = subprocess.run([*SR, "lsp"], input=sent, capture_output=True, timeout=60, check=False)
    assert (done.returncode, done.stderr) == (code, b"")
    assert b"capabilities" in done.stdout
