"""A limit on work. It counts tries and not time, so that a verdict is the same on every machine."""

BUDGET = 60_000  # for one question


class OutOfBudgetError(Exception):
    pass


class Budget:
    def __init__(self, tries: int | None = None) -> None:
        self.left = BUDGET if tries is None else tries

    def spend(self, tries: int = 1) -> None:
        self.left -= tries
        if self.left < 0:
            raise OutOfBudgetError
