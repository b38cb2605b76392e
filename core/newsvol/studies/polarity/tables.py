"""The words that a reader sees on a polarity run's tables."""

import pandas as pd

from newsvol.studies.polarity.sample import TIMINGS
from newsvol.studies.polarity.settings import MODEL_NAMES, PolaritySettings
from newsvol.studies.result import P_VALUE, Column, Table, Wording

_T = Column("t", ".2f")
_COLUMNS = {
    "model": Column("Scorer"),
    "weight": Column("Weight", "+.3f"),
    "stories": Column("Stories", ",d"),
    "stability": Column("Stable", ".0%"),
    "events": Column("Stock-days", ",d"),
    "sessions": Column("Sessions", ",d"),
    "score": Column("Score", "+.3f"),
    "question": Column("Score against"),
    "partial": Column("Beyond day 0", "+.3f"),
    "twin": Column("Day 0's move alone", "+.3f"),
    "statistic": _T,
    "p": Column("p, one-sided", P_VALUE),
    "quantile": Column("Fifth", "d"),
    "gross": Column("Gross a year", "+.1%"),
    "net": Column("Net a year", "+.1%"),
    "gross_sharpe": Column("Sharpe, gross", ".2f"),
    "net_sharpe": Column("Sharpe, net", ".2f"),
    "drawdown": Column("Worst drawdown", ".1%"),
    "turnover": Column("Turnover a day", ".0%"),
    "break_even": Column("Break-even cost, bp", ".1f"),
    "trades": Column("Trades", ",d"),
    "alpha": Column("Alpha, % a day", "+.3f"),
    "net_alpha": Column("Net alpha", "+.3f"),
    "mkt_rf": Column("Market", "+.2f"),
    "smb": Column("Size", "+.2f"),
    "hml": Column("Value", "+.2f"),
    "adjusted_r2": Column("Adjusted R²", ".3f"),
    "stock_return": Column("Stock's return", "+.2%"),
    "profit": Column("Profit", "+.3%"),
    "day_0": Column("Day 0, bp", "+.1f"),
    "day_1": Column("Day 1, bp", "+.1f"),
    "traded": Column("Tradable, bp", "+.1f"),
}
_COLUMNS |= {f"{name}_t": _T for name in ("alpha", "net_alpha", "mkt_rf", "smb", "hml")}
_COLUMNS |= {model: Column(name, "+.3f") for model, name in MODEL_NAMES.items()}
_IN_DEVIATIONS = {
    name: Column(f"{words}, deviations", "+.2f")
    for name, words in (("day_0", "Day 0"), ("day_1", "Day 1"), ("traded", "Tradable"))
}
_DAILY = {name: Column(name.capitalize(), "+.3%") for name in ("gross", "net")}
_OWN_COLUMNS = {"scores": _IN_DEVIATIONS, "equity": _DAILY}

_TITLES = {
    "forecasts": ("Scores and labels, out of sample", ""),
    "pending": ("Scores whose label is not yet known", ""),
    "words": ("Words by weight", "Learned from all the stories: for reading, never for a backtest."),
    "lexicon": ("Every scorer's terms", ""),
    "in_use": ("The terms that score the newest stories", ""),
    "history": ("Weights at each refit", ""),
    "names": ("Words masked because they go with one ticker", ""),
    "fits": ("Refits", "The last learns from all the stories, and gives the word lists."),
    "scores": ("Each story's score", ""),
    "correlations": (
        "Rank correlations",
        "Day 0 holds the move that a story may only be reporting, so the rows that include it measure "
        "explanation. Only the last is a prediction that could be traded.",
    ),
    "correlations_by_year": ("Rank correlation with the label, by year", ""),
    "tests": (
        "Does the score predict the first tradable session?",
        "Rank correlations with that session's abnormal return. The first row gives the verdict.",
    ),
    "quantiles": ("Abnormal returns by fifth of the score", "Fifths of the whole period, the lowest first."),
    "paths": ("Cumulative abnormal return around stories", ""),
    "factors": ("Sessions and factors", ""),
    "returns": ("Excess returns after stories", ""),
    "performance": (
        "Performance",
        "Returns and turnover are shares of one leg's capital. 'No news' follows the same rule on the same "
        "stocks and days, scored by day 0's move alone.",
    ),
    "alphas": (
        "Alpha by year",
        "Daily returns on the factors, with Newey-West t statistics. Betas are gross.",
    ),
    "equity": ("Daily returns", ""),
    "trades": ("Trades", "Profit is before costs, as a share of one leg's capital."),
}
_UNRANKED = "a correlation needs ten stock-days, and scores that differ"
_UNPRICED = "a price or factor is missing, or not yet known"
_UNHELD = {"stability": "no earlier refit had the term"}
_BLANKS = {
    "words": _UNHELD,
    "lexicon": _UNHELD,
    "scores": {"relevance": "the story only trained, and has no score", r"scar|day_\d|traded": _UNPRICED},
    "correlations": {".*": _UNRANKED},
    "correlations_by_year": {".*": _UNRANKED},
    "tests": {".*": _UNRANKED},
    "quantiles": {".*": _UNPRICED},
    "paths": {".*": "too few scores lie on that side of the median"},
    "factors": {".*": "the project has no factor for that session"},
    "performance": {".*": "the scorer made no trade, or its returns never varied"},
    "alphas": {".*": "alpha needs a trade that gains or loses, and 20 sessions with the factors"},
}


def as_tables(frames: dict[str, pd.DataFrame], settings: PolaritySettings) -> dict[str, Table]:
    label = settings.label
    questions = {timing: f"{label}, stories: {words.lower()}" for timing, words in TIMINGS.items()} | {
        "all": label,
        "day_0": "Day 0 alone",
        "day_1": "Day 1 alone",
        "traded": "The first tradable session",
    }
    cells = MODEL_NAMES | TIMINGS | {"all": "All", "long": "Long", "short": "Short"}
    columns = _COLUMNS | {"scar": Column(label, "+.2f")}
    return {
        name: Wording(
            _TITLES,
            columns | _OWN_COLUMNS.get(name, {}),
            questions if name == "correlations" else cells,
            _BLANKS,
        ).table(name, frames[name])
        for name in _TITLES
        if name in frames
    }
