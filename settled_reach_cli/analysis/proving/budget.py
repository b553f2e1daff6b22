"""How much a search may try."""


class OutOfBudgetError(Exception):
    pass


class Budget:
    """Counted in tries: roughly, steps put to the engine. So a verdict does not depend on the machine's speed."""

    def __init__(self, tries: float = float("inf")) -> None:
        self.tries, self.spent = tries, 0

    def spend(self, tries: int = 1) -> None:
        self.spent += tries
        if self.spent > self.tries:
            raise OutOfBudgetError
