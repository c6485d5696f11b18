"""The one error for bad input, which lists every problem with its place and remedy."""

import difflib
from collections.abc import Iterable
from pathlib import PurePath

MAX_LISTED = 20


class InputError(ValueError):
    """Something the user supplied cannot be used. Shown without a traceback.

    `source` is the file (shown by name only) or argument at fault. Each problem is a sentence
    that gives the place, what was received and what would work.
    """

    def __init__(self, source: str | PurePath, problems: str | Iterable[str]) -> None:
        self.source = source.name if isinstance(source, PurePath) else source
        self.problems = [problems] if isinstance(problems, str) else list(dict.fromkeys(problems))
        super().__init__(self.source, self.problems)

    def __str__(self) -> str:
        lines = [f"{self.source}: {count(len(self.problems), 'problem')}", *self.problems[:MAX_LISTED]]
        if len(self.problems) > MAX_LISTED:
            lines.append(f"... and {len(self.problems) - MAX_LISTED} more.")
        return "\n  ".join(lines)

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return str(self).splitlines()


def count(number: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun: "1 trial", "1,200 trials"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(words: Iterable[object], *, last: str = "and", limit: int = 12) -> str:
    """Words as a phrase: "a, b and c", cut short after `limit` of them."""
    items = [str(word) for word in words]
    if len(items) > limit:
        items = [*items[:limit], f"{len(items) - limit} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def did_you_mean(name: str, options: Iterable[object]) -> str:
    """A sentence that offers the closest of `options`, or lists them when none is close."""
    folded = {str(option).casefold(): str(option) for option in options}
    if close := difflib.get_close_matches(name.casefold(), folded, n=1):
        return f'Did you mean "{folded[close[0]]}"?'
    return f"Choose from {listing(folded.values(), last='or')}." if folded else "There is none to choose."
