"""A playtest's figures, as text and as JSON."""

from collections.abc import Iterator
from math import ceil

from settled_reach_cli.analysis.playtest.figures import GoalFigures, LineFigures, Playtest, TalkFigures
from settled_reach_cli.analysis.playtest.margins import CONFIDENCE, Median, Share
from settled_reach_cli.analysis.playtest.plan import PlayerKind
from settled_reach_cli.model.config import Assumed
from settled_reach_cli.model.grouping import grouped
from settled_reach_cli.model.wording import listing, plural, shortened
from settled_reach_cli.output.documents import fields
from settled_reach_cli.output.terminal import Cell, Printer

_SETTINGS = (
    "step_seconds exchange_seconds phase_minutes talks_to_known talks_to_friendly converse_minutes overhear "
    "game_grant_minutes decay_minutes"
)
_SHOWN, _REASONS = 3, 2  # rows of a list, without --all
_PLACES = 4


def _share_json(key: str, share: Share) -> dict[str, float]:
    return {key: round(share.value, _PLACES), f"{key}_margin": ceil(share.margin * 10**_PLACES) / 10**_PLACES}


def _median_json(key: str, median: Median | None) -> dict[str, object]:
    return {key: median.value if median else None, f"{key}_range": median.bounds if median else None}


def _goal_json(goal: GoalFigures) -> dict[str, object]:
    return fields(goal, "id character") | _share_json("reached", goal.reached) | _median_json("minutes", goal.minutes)


def _repeats_json(talks: TalkFigures) -> dict[str, object]:
    return _median_json("first_repeat", talks.first_repeat) | _share_json("repeat_rate", talks.repeat_rate)


def playtest_json(test: Playtest, saved: list[str]) -> dict[str, object]:
    return {
        **fields(test.plan, "runs minutes seed player characters", engine=test.plan.profile),
        "broken_promises": [
            fields(each, "id character", **_share_json("broken", each.broken))
            | {"by": each.soonest.item, "minute": each.soonest.minute}
            for each in test.broken
        ],
        "goals": [_goal_json(each) for each in test.goals],
        "endings": [_goal_json(each) for each in test.endings],
        "thoughts": [
            {"trigger": each.id, "runs": each.runs, "thoughts": each.exchanges, **_repeats_json(each)}
            for each in test.thoughts
        ],
        "npcs": [
            {"npc": each.id, "runs": each.runs, "exchanges": each.exchanges, **_repeats_json(each)}
            | _share_json("silent_rate", each.silent_rate)
            for each in test.npcs
        ],
        "lines": [
            {"id": each.line.id, **_share_json("heard", each.heard), "runs": each.heard.of}
            | {"by_character": {name: round(share.value, _PLACES) for name, share in each.by_character.items()}}
            | {"why_not": None if each.heard.value else f"It {each.why_not or each.missed}."}
            for each in test.lines
        ],
        "assumed": fields(test.project.config.assumed, _SETTINGS),
        "saved": saved,
    }


def with_margin(share: Share) -> str:
    """Return "31% ±7". The margin is widened by what rounding moves the figure, so the printed range is no narrower."""
    if not share.of:
        return "-"
    percent = 100 * share.value
    shown = round(percent, 1 if 0 < percent < 1 or 99 < percent < 100 else 0)
    margin = min(100, 100 * share.margin + abs(shown - percent))
    return f"{shown:g}% ±{ceil(margin) if margin > 1 else ceil(10 * margin) / 10:g}"


def with_range(median: Median | None) -> str:
    if median is None:
        return "-"
    if median.bounds is None:
        return f"{median.value} (few runs)"
    low, high = median.bounds
    return str(median.value) if low == high else f"{median.value} ({low} to {high})"


def seeker_hint(test: Playtest) -> str:
    """Return a sentence for when random play misses a goal or an ending, which is no fault of the story's."""
    if test.plan.player == PlayerKind.SEEKER or all(each.reached.value for each in (*test.goals, *test.endings)):
        return ""
    return "The wanderer acts at random. `--player seeker` shows how a keen player fares."


def plan_in_words(test: Playtest) -> str:
    plan = test.plan
    return (
        f"{plural(plan.runs, 'run')} of {plural(plan.minutes, 'minute')} by the {plan.player}, "
        f"as the {listing(plan.characters)}, on the {plan.profile.name} engine"
    )


def assumed_in_words(assumed: Assumed) -> str:
    return f"Assumed: {'; '.join(_assumptions(assumed))}. These are under `assumed` in sr.yaml."


def _assumptions(assumed: Assumed) -> Iterator[str]:
    yield f"a step takes {plural(assumed.step_seconds, 'second')}"
    if assumed.exchange_seconds:
        yield f"one in an encounter takes {plural(assumed.exchange_seconds, 'second')}"
    else:
        yield "the clock stops in an encounter"
    yield f"a phase takes {plural(assumed.phase_minutes, 'minute')}" if assumed.phase_minutes else "it stays afternoon"
    yield f"knowledge fades a level in {plural(assumed.decay_minutes, 'minute')}"
    for talks, change in ((assumed.talks_to_known, "a stranger known"), (assumed.talks_to_friendly, "a friend")):
        yield f"it takes {plural(talks, 'talk')} to make {change}" if talks else f"talks never make {change}"
    if assumed.converse_minutes:
        yield f"each NPC starts a conversation once in {plural(assumed.converse_minutes, 'minute')}"
        yield f"the player overhears {assumed.overhear:.0%} of those in the same place"
    else:
        yield "NPCs never converse"
    if assumed.game_grant_minutes:
        often = f"once in {plural(assumed.game_grant_minutes, 'minute')}"
        yield f"game code grants a fact {often}, and sets any external variable as often"
    else:
        yield "game code grants no facts"


def print_playtest(out: Printer, test: Playtest, everything: bool) -> None:
    most = None if everything else _SHOWN
    out.line((plan_in_words(test), "bold"))
    _print_promises(out, test, most)
    _print_repeats(out, test, most)
    _print_lines(out, test, most)
    out.line()
    out.dim(f"± is the margin of error in points, and a range that of a median, at {CONFIDENCE:.0%} confidence.")
    rest = "--all shows every row, and the pace of play that is `assumed` in sr.yaml."
    out.dim(assumed_in_words(test.project.config.assumed) if everything else rest)


def _print_worst(out: Printer, columns: list[str], rows: list[list[Cell]], most: int | None, right: list[int]) -> None:
    """Print the first rows, under their columns' names. The first name is the title, and says if any is left out."""
    if rows:
        title = columns[0] + (f" (first {most} of {len(rows):,})" if most and len(rows) > most else "")
        out.section("", [[(title, "bold"), *((name, "dim") for name in columns[1:])], *rows[:most]], right=right)


def _print_promises(out: Printer, test: Playtest, most: int | None) -> None:
    rows: list[list[Cell]] = [
        [(name, "bold red"), character, with_margin(share), f"{mark.item or 'its block'}, in minute {mark.minute}"]
        for name, character, share, mark, _ in test.broken
    ]
    _print_worst(out, ["Broken promises", "", "runs", "soonest by"], rows, None, [2])
    if rows:
        out.help("`sr prove` gives each a cause and a cure. --save DIR keeps these runs.")
    goals = sorted((*test.goals, *test.endings), key=lambda each: each.reached.value)
    rows = [
        [(name, "" if reached.value else "yellow"), character, with_margin(reached), with_range(minutes)]
        for name, character, reached, minutes in goals
    ]
    _print_worst(out, ["Goals and endings", "", "reached", "in minute"], rows, most, [2])
    out.dim(seeker_hint(test), indent=2)


def _print_repeats(out: Printer, test: Playtest, most: int | None) -> None:
    rows: list[list[Cell]] = [
        [
            test.project.name_of(each.id),
            (with_margin(each.silent_rate), "red" if each.silent_rate.value else ""),
            with_margin(each.repeat_rate),
            with_range(each.first_repeat) if each.exchanges else "never spoken to",
        ]
        for each in test.npcs
    ]
    _print_worst(out, ["NPCs", "silent", "same line twice running", "first repeat, at line"], rows, most, [1, 2])
    rows = [[each.id, with_margin(each.repeat_rate), with_range(each.first_repeat)] for each in test.thoughts]
    _print_worst(out, ["Thoughts", "same one twice running", "first repeat, at thought"], rows, most, [1])


def _print_lines(out: Printer, test: Playtest, most: int | None) -> None:
    theirs = [each for each in test.lines if each.heard.of]
    rows = [_line_row(test, each) for each in theirs if not each.why_not]
    _print_worst(out, ["Lines", "heard", ""], rows, most, [1])
    heard = sum(each.heard.value > 0 for each in theirs)
    average = sum(len(each.heard) for each in test.records) / len(test.records)
    out.line(f"{heard:,} of {len(theirs):,} were heard, {average:,.0f} in an average run.", indent=2)
    most = most and _REASONS
    _print_reasons(out, "Why no run heard some", grouped(test.lines, lambda each: each.missed), most)
    _print_reasons(out, "Lines that no run could hear", grouped(test.lines, lambda each: each.why_not), most)


def _print_reasons(out: Printer, title: str, by_reason: dict[str, list[LineFigures]], most: int | None) -> None:
    rows: list[list[Cell]] = [
        [f"It {why}: {listing((each.line.id for each in by_reason[why]), most=most)}."]
        for why in sorted(filter(None, by_reason), key=lambda why: -len(by_reason[why]))
    ]
    _print_worst(out, [title], rows, most, [])


def _line_row(test: Playtest, figures: LineFigures) -> list[Cell]:
    line = figures.line
    words = f"{test.project.speaker_name(line)}: {shortened(' '.join(line.text.split()), 40)}"
    return [line.id, (with_margin(figures.heard), "" if figures.heard.value else "yellow"), (words, "dim")]
