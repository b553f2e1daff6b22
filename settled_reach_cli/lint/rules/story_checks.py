"""The rules that only `sr prove` runs. `lint/prove.py` pairs each with its search, so that lint never imports one."""

from settled_reach_cli.lint.examples import ONCE, PILOT, prerequisite, says
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.model.vocabulary import Severity

_WAITS = PILOT + says("pilot_waits", "Tide's turning.")
_FERRY = f"""{_WAITS}\
events:
  - id: buy_a_ticket
    prerequisites:
      unless: {{played: [spend_the_fare]}}
  - id: board_the_ferry
    ending: true
    prerequisites:
      played: [buy_a_ticket]
  - id: spend_the_fare
"""
_FERRY_WITH_NO_ENDING = _FERRY.replace("    ending: true\n", "")
_FARE = f"""{_WAITS}\
  - id: ask_the_fare
    text: "How much?"
    speaker: player
    access: [public]
    situation: [routine]
  - id: pilot_fare
    text: "Two bits."
    replies_to: ask_the_fare
    once: true
"""
_FARE_AGAIN = """\
  - id: pilot_fare_again
    text: "Same as it was."
    replies_to: ask_the_fare
    priority: 4
"""
_STRANGER = """\
npcs:
  - id: npc:ada
    name: Ada Brill
    role: pilot
lines:
  - id: ada_waits
    role: pilot
    text: "Tide's turning."
    access: [public]
    situation: [routine]
  - id: wonder_about_the_ferry
    character: detective
    trigger: time_idle
    text: "I wonder what Ada is waiting for."
"""


DEAD_END = Rule(
    "dead-end",
    Severity.ERROR,
    """The player can come to where no ending has played, and none can.

    Mark each line or event at which the story may end with `ending: true`. The finding stands on the step that loses
    the last of them. A character who can reach no ending from the start is not checked, and is named.
    """,
    bad=_FERRY,
    good=_FERRY + prerequisite("played: [buy_a_ticket]"),
    takes_search=True,
)

LOST_LINE = Rule(
    "lost-line",
    Severity.WARNING,
    """One step loses lines for good, because it closes something that they wait on.

    An item waits on what it names in `played`, `since` or `replies_to`, and on the sources of the facts and values that
    it needs. There is one finding for each cause. It does not name what the writer has plainly chosen: a line closed by
    its own conditions, a reply, the other side of a fork whose taken side leads somewhere, what follows a lie that its
    teller has retired, or a loss after an ending. A deadline is such a fork if its own `unless` names what would have
    called it off.
    """,
    bad=_FERRY_WITH_NO_ENDING,
    good=_FERRY_WITH_NO_ENDING + prerequisite("played: [buy_a_ticket]"),
    takes_search=True,
)

RUNS_DRY = Rule(
    "runs-dry",
    Severity.WARNING,
    """An NPC who is there, and is no enemy, can be left with nothing to say ever again.

    It fires when every line of theirs, replies included, can be used up or closed for good. It is quiet once an ending
    has played.
    """,
    bad=_WAITS + ONCE,
    good=_WAITS + ONCE + says("pilot_still_waits", "Still turning."),
    takes_search=True,
)

UNANSWERED_OPTION = Rule(
    "unanswered-option",
    Severity.WARNING,
    """An option that has replies can be chosen when none of them can play.

    The NPC then says nothing. Replies are picked after the option's own effects, so those count too.
    """,
    bad=_FARE,
    good=_FARE + _FARE_AGAIN,
    takes_search=True,
)

NAMES_A_STRANGER = Rule(
    "names-a-stranger",
    Severity.WARNING,
    """A thought or an option can name someone whom the character has not met, seen or heard of.

    A name is the full name, or one capitalised word of it that is unique in the cast and stands beside no other name.
    The character has heard of anyone who may be named by a line that has played, or by the description of an event that
    has, or of a fact that they know. It is quiet if the line's `npc` or `prerequisites` name that NPC, or if the line
    introduces them, by an effect or by granting a fact that names them.
    """,
    bad=_STRANGER,
    good=_STRANGER + prerequisite("played: [ada_waits]"),
    takes_search=True,
    reads_words=True,
)
