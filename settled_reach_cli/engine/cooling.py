"""What being confronted does to a relationship."""

from settled_reach_cli.model.config import Profile
from settled_reach_cli.model.vocabulary import Relationship


def after_confrontation(before: Relationship, outcome: str | None, profile: Profile) -> Relationship | None:
    """Return the relationship that the confrontation sets, or None if it leaves it alone."""
    if outcome == "deny" and not profile.shipped:  # the game moves one step at most
        return Relationship.HOSTILE
    if before == Relationship.HOSTILE:
        return None
    return Relationship.KNOWN if before == Relationship.FRIENDLY else Relationship.PERSON_OF_INTEREST
