import numpy as np
import pandas as pd

from newsvol.jobs.progress import Progress
from newsvol.market.returns import log_returns, opening_gaps
from newsvol.store import imports
from newsvol.store.kinds import PRICES
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset


def test_a_study_sees_no_move_where_imports_meet_at_a_readjustment(tmp_path):
    project = Project.create(tmp_path / "p.newsvol")
    for first, price in (("2024-03-04", 100.0), ("2024-03-11", 50.0)):
        week = {
            "ticker": "KILN",
            "date": pd.bdate_range(first, periods=5),
            "close": price,
            "adj_close": price,
        }
        imports.add(
            project,
            "prices",
            PRICES.conform(pd.DataFrame(week).assign(open=price)),
            files=[first],
            progress=Progress(),
        )
    prices = Dataset.from_project(project).rows("prices", "KILN")
    np.testing.assert_equal(log_returns(prices)[4:7], [0, np.nan, 0])
    assert np.isnan(opening_gaps(prices)[5])
