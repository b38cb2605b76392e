"""What a check of the data reports, and how many like cases become one finding."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

# More cases than this of one check are folded into one finding.
LISTED_SINGLY = 3
NAMED = 5

Severity = Literal["problem", "notice"]


@dataclass(frozen=True)
class Fix:
    """A remedy that NewsVol can apply or begin, and the `label` of its button.

    tag           `news.tag_untagged`
    set_exchange  `listings.set_exchange` of `tickers`; `exchange` is the likeliest, or None to ask
    undo_import   `imports.undo` of `import_id`, before importing its files again
    show_import   show the notes and rejected rows of `import_id`
    import        import more data of `kind`
    """

    action: Literal["tag", "set_exchange", "undo_import", "show_import", "import"]
    label: str
    tickers: tuple[str, ...] = ()
    exchange: str | None = None
    import_id: int | None = None
    kind: str | None = None


@dataclass(frozen=True)
class Case:
    """One place where a check found something. Cases of greater `weight` come first."""

    ticker: str | None
    date: pd.Timestamp | None
    sentence: str
    weight: float = 0.0


@dataclass(frozen=True)
class Finding:
    """A "problem" bends results until it is put right; a "notice" is something that studies allow for.

    A finding that stands for many has them as its `cases`, and a ticker only if they share one.
    """

    title: str
    ticker: str | None
    date: pd.Timestamp | None
    sentence: str
    remedy: str
    severity: Severity = "notice"
    fix: Fix | None = None
    cases: tuple[Case, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Check:
    """What one check's findings share. `summary` may use {cases}, a count, and {tickers}, a short list."""

    title: str
    summary: str
    remedy: str
    severity: Severity = "notice"
    fix: Fix | None = None

    def findings(self, cases: list[Case]) -> list[Finding]:
        cases = sorted(cases, key=lambda case: -case.weight)
        shared = (self.remedy, self.severity, self.fix)
        if len(cases) <= LISTED_SINGLY:
            return [Finding(self.title, case.ticker, case.date, case.sentence, *shared) for case in cases]
        tickers = list(dict.fromkeys(case.ticker for case in cases if case.ticker))
        sentence = self.summary.format(cases=f"{len(cases):,}", tickers=some_of(tickers))
        ticker = tickers[0] if len(tickers) == 1 else None
        return [Finding(self.title, ticker, None, sentence, *shared, tuple(cases))]


def some_of(names: list[str]) -> str:
    others = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
    return ", ".join(names[:NAMED]) + others


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
