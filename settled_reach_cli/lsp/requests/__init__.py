"""sr's own requests, which docs/editor-requests.md describes."""
