"""Clean rows of daily prices and intraday bars."""

import re

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.importing import headings
from newsvol.importing.columns import split_heading
from newsvol.importing.contents import numeric_columns
from newsvol.importing.draft import Block, Draft
from newsvol.importing.recognise import is_intraday
from newsvol.importing.stamps import (
    ONE_DAY,
    in_utc,
    instants_of,
    read_days,
    read_stamps,
    reject_year_jumps,
    require_daily,
)
from newsvol.importing.tickers import looks_like_ticker
from newsvol.market.sessions import DEFAULT_EXCHANGE, session_clock

MINUTE = np.timedelta64(60, "s")
NO_STEP = np.timedelta64(0, "s")
_LONG_TICKER = re.compile(r"[A-Z][A-Z\d&-]{5,11}(\.[A-Z]{1,3})?")


def clean_prices(draft: Draft) -> pd.DataFrame:
    if is_intraday(draft.table):
        raise SettingError("kind", f"{draft.table.name} has several rows a day. Import it as intraday bars.")
    _stack_tickers(draft)
    draft.require("close", "adj_close")
    days = read_days(draft)
    require_daily(draft, days)
    tickers = draft.tickers()
    rows = pd.DataFrame({"ticker": tickers, "date": days} | _quotes(draft, "adj_close"), copy=False)
    reject_year_jumps(draft, days, tickers)
    if "ret" in draft.columns:
        rows["ret"] = _returns(draft, rows)
    return rows


def clean_bars(draft: Draft) -> pd.DataFrame:
    _stack_tickers(draft)
    draft.require("close")
    stamps = read_stamps(draft)
    if draft.kept.any() and not (stamps.parts.clock > 0).any():
        raise SettingError("kind", f"{draft.table.name} has no times of day. Import it as daily prices.")
    # A workbook shows midnight as a bare date.
    if "time" in draft.columns or draft.table.unit != "row":
        draft.reject(stamps.parts.clock < 0, "No readable time")
    instants = instants_of(stamps, np.ones(len(draft), bool), draft)
    del stamps
    tickers = draft.tickers()
    length = _bar_length(draft, instants, tickers)
    label = _bar_label(draft, instants[draft.kept], length)
    starts = instants - {"start": NO_STEP, "end": length, "last-minute": length - MINUTE}[label]
    edges = {"ticker": tickers, "start": in_utc(starts), "end": in_utc(starts + length)}
    return pd.DataFrame(edges | _quotes(draft), copy=False)


def _stack_tickers(draft: Draft) -> None:
    """Make long a table with columns for each ticker, under a row of tickers or with them in the headings."""
    if "close" in draft.options.columns and not draft.table.owners:
        return
    _refuse_unowned_prices(draft)
    table = draft.table
    blocks: dict[str, dict[str, int]] = {}
    for column, heading in enumerate(table.headings):
        if table.owners and table.owners[column]:
            if name := headings.field_named(heading, draft.kind):
                blocks.setdefault(table.owners[column], {}).setdefault(name, column)
        elif not table.owners and "ticker" not in draft.columns and (split := split_heading(heading)):
            blocks.setdefault(split[0], {})[split[1]] = column
    priced: list[Block] = [block for block in blocks.items() if block[1].keys() & {"close", "adj_close"}]
    if table.owners:
        _give_own_dates(draft, priced)
    if not priced and table.headed and not draft.columns.keys() & {"close", "adj_close", "open", "ticker"}:
        free = [column for column in numeric_columns(table) if column not in draft.columns.values()]
        if len(free) == 1 and draft.options.ticker and not draft.columns.keys() & {"volume", "ret"}:
            draft.columns["close"] = free[0]
        elif _are_tickers([table.headings[column] for column in free], draft):
            priced = [(table.headings[column].upper(), {"close": column}) for column in free]
            draft.notes.append("Each column was read as the closes of the ticker that heads it.")
    if priced:
        draft.stack("ticker", priced)


def _are_tickers(names: list[str], draft: Draft) -> bool:
    """A long one, such as RELIANCE, could be any word. It must be in capitals, beside nothing but dates."""
    only_dates = len(names) > 1 and draft.columns.keys() <= {"date"}
    likely = (
        looks_like_ticker(heading.upper()) or (only_dates and _LONG_TICKER.fullmatch(heading.strip()))
        for heading in names
    )
    return sum(map(bool, likely)) > 0.6 * len(names)


def _refuse_unowned_prices(draft: Draft) -> None:
    """A heading that comes several times needs a ticker over each, or prices would be lost or mixed up."""
    table = draft.table
    for name in ("close", "adj_close", "volume"):
        columns = headings.matches(table.headings, draft.kind, name)
        twins = [column for column in columns if table.headings[column] == table.headings[columns[0]]]
        if len(twins) > 1 and not (table.owners and all(table.owners[column] for column in twins)):
            raise SettingError(
                "columns",
                f"{table.name} has several columns '{table.headings[twins[0]]}' and no ticker over each. "
                "Add a row of tickers above the headings, or give the number of the close's column.",
            )


def _give_own_dates(draft: Draft, blocks: list[Block]) -> None:
    """Where each ticker's columns follow a date column of their own, use that."""
    dates = sorted(headings.matches(draft.table.headings, draft.kind, "date"))
    for _, block in blocks:
        block.pop("date", None)
        before = [column for column in dates if column < min(block.values())]
        if len(dates) == len(blocks) > 1 and before:
            block["date"] = before[-1]


def _quotes(draft: Draft, *more: str) -> dict[str, np.ndarray]:
    """Prices and volume. A row needs a positive close; any other price that is not positive is missing."""
    quotes = {name: draft.numbers(name) for name in ("close", "open", "high", "low", *more)}
    if "close" not in draft.columns:
        quotes["close"] = quotes["adj_close"]
        draft.notes.append("There is only an adjusted close, which serves as the close too.")
    if headings.shows("signed_midpoint", draft.heading("close")) and (quotes["close"] < 0).any():
        quotes = {name: np.abs(values) for name, values in quotes.items()}
        draft.notes.append("A negative price marks the midpoint of bid and ask, and was read as positive.")
    draft.reject(np.isnan(quotes["close"]), "No close")
    draft.reject(quotes["close"] <= 0, "The close is not above zero")
    for name, values in quotes.items():
        if (void := (values <= 0) & draft.kept).any():
            quotes[name] = np.where(void, np.nan, values)
            draft.notes.append(f"'{draft.heading(name)}' is left missing where it is not above zero.")
    volume = draft.numbers("volume")
    volume[volume < 0] = np.nan
    return quotes | {"volume": volume}


def _returns(draft: Draft, rows: pd.DataFrame) -> np.ndarray:
    """The file's returns as decimals; they are in percent if some hundred times the closes' changes."""
    read = draft.read("ret")
    ordered = rows.assign(ret=read.values)[draft.kept].sort_values("date", kind="stable")
    ratios = (ordered["ret"] / ordered.groupby("ticker")["close"].pct_change()).abs()
    ratios = ratios[np.isfinite(ratios)]
    in_percent = ratios.median() > 10 if len(ratios) else "%" in draft.heading("ret")
    values = read.values / 100 if in_percent and not read.has_percent_signs else read.values
    if in_percent:
        draft.notes.append(f"'{draft.heading('ret')}' is in percent.")
    # CRSP writes -66 to -99 for a return that is missing.
    return np.where(values < -1, np.nan, values)


def _bar_length(draft: Draft, instants: np.ndarray, tickers: pd.Series) -> np.timedelta64:
    """The smallest step between a ticker's stamps, unless it is a rare stray."""
    codes, times = pd.factorize(tickers)[0][draft.kept], instants[draft.kept]
    if (np.diff(codes) < 0).any() or (np.diff(times)[np.diff(codes) == 0] < NO_STEP).any():
        order = np.lexsort((times, codes))
        codes, times = codes[order], times[order]
    draft.progress.check()
    steps = np.diff(times)[np.diff(codes) == 0].astype(np.int64)
    counts = pd.Series(steps[steps > 0]).value_counts()
    if not draft.kept.any():
        return MINUTE
    if counts.empty or counts.index.min() * np.timedelta64(1, "s") >= ONE_DAY - 60 * MINUTE:
        raise NewsVolError(f"{draft.table.name} never has two bars in a day, so their length is unknown.")
    length = counts.index[counts >= 0.02 * counts.max()].min()
    if length != counts.index.min():
        draft.notes.append(
            f"Bars are {length / 60:g} minutes long; a few stamps lie closer together than that."
        )
    return np.timedelta64(length, "s")


def _bar_label(draft: Draft, stamps: np.ndarray, length: np.timedelta64) -> str:
    if draft.options.bar_label:
        draft.settle("bar_label", draft.options.bar_label, "options")
        return draft.options.bar_label
    if headings.shows("bar_start", draft.heading("date"), draft.heading("time")) or not len(stamps):
        label: str | None = "start"
    elif headings.matches([draft.heading("date")], "bars", "end"):
        label = "end"
    elif "end" in draft.columns:
        label = "start"
    elif length > 2 * MINUTE and ((stamps + MINUTE).astype(np.int64) % length.astype(np.int64) == 0).all():
        label = "last-minute"
    else:
        label = _label_by_sessions(stamps, length, draft.options.exchange or DEFAULT_EXCHANGE)
    if label is None:
        problem = "may be the start or the end of its bar. Give the bar label: start, end or last-minute."
        raise draft.ask(
            "bar_label", int(np.argmax(draft.kept)), "time" if "time" in draft.columns else "date", problem
        )
    draft.settle("bar_label", label)
    return label


def _label_by_sessions(stamps: np.ndarray, length: np.timedelta64, exchange: str) -> str | None:
    """The label under which most days' bars fill the exchange's session exactly, from open to close."""
    clock = session_clock(exchange)
    days = pd.Series(stamps).groupby(np.searchsorted(clock.opens, stamps + 180 * MINUTE, side="right") - 1)
    first, last = days.min(), days.max()
    for label, shift in (("start", NO_STEP), ("end", length)):
        fills = (first - shift == clock.opens[first.index]) & (
            last - shift + length == clock.closes[last.index]
        )
        if fills.mean() > 0.6 and fills.sum() >= 3:
            return label
    return None
