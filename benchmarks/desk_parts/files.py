"""The simulated data of each size, as the files that an analyst would import."""

import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from newsvol.demo.simulation import invented_companies, simulate, simulate_companies

STOCKS, YEARS, STORIES = 500, 15, 1_000_000
_SYLLABLES = (
    ["Ab", "Bel", "Cor", "Dax", "Ev", "Fol", "Grin", "Hal", "Isk", "Jor", "Kel", "Lor", "Mun"],
    ["va", "dri", "no", "sku", "te", "ly", "bo"],
    ["lan", "rix", "mos", "vek", "dun", "pha"],
)
_COLUMNS = {
    "prices": ["ticker", "date", "open", "high", "low", "close", "adj_close", "volume"],
    "factors": ["date", "mkt_rf", "smb", "hml", "rf"],
    "series": ["date", "VIX"],
    "companies": ["ticker", "name", "aliases"],
    "news": ["time", "tickers", "headline", "body", "source", "topic", "importance"],
}


def write(size: str, folder: Path, desk: Path) -> None:
    """One CSV file for each kind. `tenfold` is the desk's news, told again on each of the nine next hours."""
    if size == "tenfold":
        shutil.copy(desk / "companies.csv", folder)
        news = pyarrow.csv.read_csv(desk / "news.csv")
        with pyarrow.csv.CSVWriter(folder / "news.csv", news.schema) as file:
            for hours in range(10):
                times = news["time"].to_pandas() + np.timedelta64(hours, "h")
                file.write(news.set_column(0, "time", pa.array(times)))
        return
    frames = simulate() if size == "demo" else _desk()
    frames["series"] = frames["series"].rename(columns={"value": "VIX"})
    frames["factors"][_COLUMNS["factors"][1:]] *= 100
    for kind, columns in _COLUMNS.items():
        rows = frames[kind][columns]
        rows = rows.assign(date=rows["date"].dt.date) if "date" in rows else rows
        pyarrow.csv.write_csv(pa.Table.from_pandas(rows, preserve_index=False), folder / f"{kind}.csv")


def _desk() -> dict[str, pd.DataFrame]:
    """The demo's market with more companies and years, and a random share of its stories."""
    aliases = pd.Series(["".join(parts) for parts in product(*_SYLLABLES)]).sample(STOCKS, random_state=0)
    alike = invented_companies().sample(STOCKS, replace=True, random_state=0)
    trades = alike["name"].str.partition(" ")[2].to_numpy()
    companies = pd.DataFrame(
        {
            "ticker": aliases.str.upper().str[:-1],
            "name": aliases + " " + trades,
            "alias": aliases,
            "sector": alike["sector"].to_numpy(),
        }
    )
    assert companies["ticker"].is_unique
    frames = simulate_companies(companies.sort_values("ticker", ignore_index=True), 0, True, YEARS)
    return frames | {"news": frames["news"].sample(STORIES, random_state=0).sort_index()}
