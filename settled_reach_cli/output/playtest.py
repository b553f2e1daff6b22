"""A playtest's figures, as text and as JSON."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil

from settled_reach_cli.analysis.playtest.figures import LineFigures, NpcFigures, Playtest
from settled_reach_cli.analysis.playtest.margins import CONFIDENCE, Median, Share
from settled_reach_cli.analysis.playtest.plan import PlayerKind
from settled_reach_cli.model.config import Assumed
from settled_reach_cli.model.wording import listing, plural, shortened
from settled_reach_cli.output.terminal import Cell, Printer

_SETTINGS = (
    "step_seconds exchange_seconds phase_minutes talks_to_known talks_to_friendly converse_minutes overhear "
    "game_grant_minutes decay_minutes"
).split()
_SHOWN = 15  # rows of a long list, without --all
_PLACES = 4


def _share_json(key: str, share: Share) -> dict[str, float]:
    return {key: round(share.value, _PLACES), f"{key}_margin": ceil(share.margin * 10**_PLACES) / 10**_PLACES}


def _median_json(key: str, median: Median | None) -> dict[str, object]:
    return {key: median.value if median else None, f"{key}_range": median.bounds if median else None}


def playtest_json(test: Playtest, saved: list[str]) -> dict[str, object]:
    plan = test.plan
    return {
        "runs": plan.runs,
        "minutes": plan.minutes,
        "seed": plan.seed,
        "player": plan.player,
        "characters": plan.characters,
        "engine": plan.profile.name,
        "broken_promises": [
            {"id": promise.id, "character": character, **_share_json("broken", share)}
            | {"by": record.broken[promise.id].item, "minute": record.broken[promise.id].minute}
            for promise, character, share, record in test.broken
        ],
        "goals": [
            {"id": each.promise.id, "character": each.character, **_share_json("reached", each.reached)}
            | _median_json("minutes", each.minutes)
            for each in test.goals
        ],
        "endings": [
            {"id": each.ending.id, "character": each.character, **_share_json("reached", each.reached)}
            | _median_json("minutes", each.minutes)
            for each in test.endings
        ],
        "thoughts": [
            {"trigger": each.trigger, "runs": each.runs, "thoughts": each.thoughts}
            | _median_json("first_repeat", each.first_repeat)
            | _share_json("repeat_rate", each.repeat_rate)
            for each in test.thoughts
        ],
        "npcs": [
            {"npc": each.npc.id, "runs": each.runs, "exchanges": each.exchanges}
            | _median_json("first_repeat", each.first_repeat)
            | _share_json("repeat_rate", each.repeat_rate)
            | _share_json("silent_rate", each.silent_rate)
            for each in test.npcs
        ],
        "lines": [
            {"id": each.line.id, **_share_json("heard", each.heard), "runs": each.heard.of}
            | {"by_character": {name: round(share.value, _PLACES) for name, share in each.by_character.items()}}
            | {"why_not": None if each.heard.value else f"It {each.why_not or each.missed}."}
            for each in test.lines
        ],
        "assumed": {name: getattr(test.project.config.assumed, name) for name in _SETTINGS},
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
    shares = [each.reached for each in test.goals] + [each.reached for each in test.endings]
    if test.plan.player == PlayerKind.SEEKER or all(each.value for each in shares):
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
    out.line((plan_in_words(test), "bold"))
    _print_promises(out, test)
    _print_npcs(out, test.npcs, everything)
    rows: list[list[Cell]] = [
        [x.trigger, with_margin(x.repeat_rate), with_range(x.first_repeat)] for x in test.thoughts
    ]
    _print_table(out, "Thoughts", "|same one twice running|first repeat, at thought", rows, (1,))
    _print_lines(out, test, everything)
    out.line()
    margins = f"± is the margin of error in points, and a range that of a median, at {CONFIDENCE:.0%} confidence."
    for text in (margins, assumed_in_words(test.project.config.assumed)):
        out.line((text, "dim"))


def _print_table(out: Printer, title: str, heading: str, rows: list[list[Cell]], right: tuple[int, ...]) -> None:
    if rows:
        out.heading(title)
        out.table([[(word, "dim") for word in heading.split("|")], *rows], right=right)


def _print_promises(out: Printer, test: Playtest) -> None:
    rows: list[list[Cell]] = []
    for promise, character, share, record in test.broken:
        mark = record.broken[promise.id]
        rows.append(
            [
                (promise.id, "bold red"),
                character,
                with_margin(share),
                f"{mark.item or 'its block'}, in minute {mark.minute}",
            ]
        )
    _print_table(out, "Broken promises", "||runs|soonest by", rows, (2,))
    if rows:
        out.help("`sr prove` gives each a cause and a cure. --save DIR keeps these runs.")
    for title, figures in (("Goals", test.goals), ("Endings", test.endings)):
        rows = [
            [(each.id, "" if reached.value else "yellow"), character, with_margin(reached), with_range(minutes)]
            for each, character, reached, minutes in figures
        ]
        _print_table(out, title, "||reached|in minute", rows, (2,))
    if hint := seeker_hint(test):
        out.line((hint, "dim"), indent=2)


def _print_npcs(out: Printer, npcs: list[NpcFigures], everything: bool) -> None:
    rows: list[list[Cell]] = [
        [
            each.npc.name,
            (with_margin(each.silent_rate), "red" if each.silent_rate.value else ""),
            with_margin(each.repeat_rate),
            with_range(each.first_repeat) if each.exchanges else "never spoken to",
        ]
        for each in (npcs if everything else npcs[:_SHOWN])
    ]
    _print_table(out, "NPCs", "|silent|same line twice running|first repeat, at exchange", rows, (1, 2))
    _print_rest(out, len(npcs) - len(rows))


def _print_lines(out: Printer, test: Playtest, everything: bool) -> None:
    theirs = [each for each in test.lines if each.heard.of]
    open_lines = [each for each in theirs if not each.why_not]
    rows = [_line_row(test, each) for each in (open_lines if everything else open_lines[:_SHOWN])]
    heard = sum(each.heard.value > 0 for each in theirs)
    average = sum(len(each.heard) for each in test.records) / len(test.records)
    title = f"Lines: {heard:,} of {len(theirs):,} were heard, {average:,.0f} in an average run"
    _print_table(out, title, "|heard|", rows, (1,))
    _print_rest(out, len(open_lines) - len(rows))
    _print_reasons(out, "Why no run heard some", [(each.missed, each.line.id) for each in test.lines], everything)
    _print_reasons(out, "Lines that no run could hear", [(x.why_not, x.line.id) for x in test.lines], everything)


def _print_reasons(out: Printer, title: str, reasons: list[tuple[str, str]], everything: bool) -> None:
    by_reason = defaultdict(list)
    for why, line in reasons:
        if why:
            by_reason[why].append(line)
    shown = sorted(by_reason.items(), key=lambda each: -len(each[1]))[: None if everything else _SHOWN]
    rows: list[list[Cell]] = [
        [f"{len(ids):,}", f"It {why}: {listing(ids, most=None if everything else 3)}."] for why, ids in shown
    ]
    if rows:
        out.heading(title)
        out.table(rows, right=(0,))
        _print_rest(out, len(by_reason) - len(rows))


def _line_row(test: Playtest, figures: LineFigures) -> list[Cell]:
    line = figures.line
    words = f"{test.project.speaker_name(line)}: {shortened(' '.join(line.text.split()), 50)}"
    return [line.id, (with_margin(figures.heard), "" if figures.heard.value else "yellow"), (words, "dim")]


def _print_rest(out: Printer, count: int) -> None:
    if count:
        out.line((f"and {count:,} more, none of them worse. --all lists them.", "dim"), indent=2)
