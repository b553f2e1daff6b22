"""Suggestions for many unknown names at once."""

from collections.abc import Collection, Iterable

from settled_reach_cli.model.wording import nearest

_UNLIKE_LENGTHS = 1.5  # from this ratio on, rapidfuzz's WRatio looks for one name inside the other


def nearest_to_each(names: Collection[str], known: Iterable[str], cutoff: int) -> dict[str, list[str]]:
    """Return what `nearest` does for each name. It is asked about a shortlist, since a catalog holds thousands."""
    if not names:
        return {}
    from rapidfuzz import fuzz, process

    options = list(known)
    folded = [each.casefold() for each in options]
    phrases = [each for each in options if _is_phrase(each)]
    by_length: dict[int, list[str]] = {}
    for option, form in zip(options, folded, strict=True):
        by_length.setdefault(len(form), []).append(option)

    def shortlist(name: str) -> Iterable[str]:
        if _is_phrase(name):
            return options
        word = name.casefold()
        # Single words of like length can only score their plain ratio.
        alike = process.extract(word, folded, scorer=fuzz.ratio, limit=None, score_cutoff=cutoff)
        unlike = [size for size in by_length if max(size, len(word)) >= _UNLIKE_LENGTHS * min(size, len(word))]
        return {*(options[index] for _, _, index in alike), *phrases}.union(*(by_length[size] for size in unlike))

    return {name: nearest(name, shortlist(name), cutoff=cutoff) for name in names}


def _is_phrase(name: str) -> bool:
    return name.split() != [name]
