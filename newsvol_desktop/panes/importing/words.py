"""Fields, options and imports in the analyst's words."""

import math

import numpy as np
import pandas as pd

from newsvol.importing import ImportOptions
from newsvol.market.exchanges import EXCHANGES
from newsvol.store.imports import ImportRecord
from newsvol.store.kinds import KINDS
from newsvol.studies.result import Column, Table

FIELDS = {
    "adj_close": "Adjusted close",
    "ret": "Return",
    "rv": "Realized variance",
    "bv": "Bipower variation",
    "rq": "Quarticity",
    "rs_pos": "Upside semivariance",
    "rs_neg": "Downside semivariance",
    "mkt_rf": "Market less risk-free",
    "smb": "SMB",
    "hml": "HML",
    "rmw": "RMW",
    "cma": "CMA",
    "mom": "Momentum",
    "rf": "Risk-free",
    "zone": "Zone of each row",
}
_OF_ANY_SIZE = ("actual", "expected", "surprise")
VALUES = {
    "kind": {kind.name: kind.label for kind in KINDS.values()},
    "date_order": {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    "bar_label": {"start": "Start of the bar", "end": "End of the bar", "last-minute": "Its last minute"},
    "decimal": {"point": "Point, 1.5", "comma": "Comma, 1,5"},
    "exchange": {exchange.code: exchange.name for exchange in EXCHANGES},
}


def field(name: str) -> str:
    return FIELDS.get(name, name.capitalize())


def option(name: str) -> str:
    return str(ImportOptions.model_fields[name].title)


def value(name: str, given: str) -> str:
    return given.replace("-", " ").capitalize() if name == "units" else VALUES.get(name, {}).get(given, given)


def found(name: str, given: str) -> str:
    """Short enough for a narrow field."""
    return "Stated in the file" if given.startswith("as each") else value(name, given).partition(" (")[0]


def mapping(options: ImportOptions) -> str:
    stated = options.model_dump(exclude_defaults=True, exclude={"columns"})
    parts = [f"{option(name)}: {value(name, given)}" for name, given in stated.items()]
    parts += [f"{field(name)}: {heading or 'no column'}" for name, heading in options.columns.items()]
    return "; ".join(parts)


def files(record: ImportRecord) -> str:
    first, *others = record.files
    return first + (f" and {len(others):,} more" if others else "")


def outcome(record: ImportRecord) -> str:
    counts = {"added": record.added, "changed": record.updated, "rejected": record.rejected}
    return ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count) or "nothing new"


def cleaned_table(rows: pd.DataFrame, exchange: str) -> Table:
    """Without the columns that the file leaves empty, and with each story's session beside its time."""
    held = rows.loc[:, (rows.notna() & (rows != "")).any()]
    leading = [name for name in ("time", "date", "session") if name in held and "session" in held]
    columns = {
        name: Column(field(name), _format(cells)) for name, cells in held.select_dtypes("number").items()
    }
    columns["session"] = Column(f"Session, {found('exchange', exchange)}", "%a %Y-%m-%d")
    title = (
        "The first rows, cleaned. Times are the exchange's."
        if len(held.select_dtypes("datetimetz").columns)
        else "The first rows, cleaned"
    )
    return Table(title, held[leading + [name for name in held if name not in leading]], columns)


def _format(numbers: pd.Series) -> str:
    """The fewest decimals that show the column, up to six figures of a typical value."""
    if numbers.name in _OF_ANY_SIZE:
        return ",.12g"
    known = numbers.dropna()
    typical = known[known != 0].abs().median() if known.any() else 1
    most = max(5 - math.floor(math.log10(typical)), 0)
    enough = (places for places in range(most) if np.allclose(known, known.round(places), rtol=1e-7, atol=0))
    return f",.{next(enough, most)}f"


def raw_table(raw: pd.DataFrame) -> Table:
    """Headings may repeat, so the columns go by number."""
    columns = {str(place): Column(heading) for place, heading in enumerate(raw.columns)}
    frame = raw.set_axis(list(columns), axis=1).rename_axis("line").reset_index()
    return Table("The first rows, as the file has them", frame, columns | {"line": Column("Line", "d")})


def rejected_table(rejected: pd.DataFrame, title: str) -> Table:
    alone = "file" in rejected and rejected["file"].nunique() <= 1
    columns = {"line": Column("Line", "d"), "text": Column("Row")}
    return Table(title, rejected.drop(columns="file") if alone else rejected, columns)
