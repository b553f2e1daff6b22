"""Questions of `sr why` beyond one line from the start: a fact, a line from some point on, and what opened it."""
