"""The look-ahead test that every study joins."""

import numpy as np

from newsvol.desk.audit import check_at
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import session_clock


def checks(study, data, settings, *, share=0.6, date=None):
    """Cut at a session's open, middle and close; delete what follows, and then scramble it instead."""
    rows = study.run(data, settings, Progress()).tables["forecasts"].frame
    dates, origins = np.unique(rows["date"]), study.origins(rows, data, settings)
    clock = session_clock(next(iter(data.exchanges.values()), "XNYS"))
    [session] = clock.number_of([date or dates[int(share * len(dates))]])
    opened, closed = clock.opens[session], clock.closes[session]
    for instant in (opened, opened + (closed - opened) // 2, closed):
        for scramble in (None, np.random.default_rng(session)):
            yield check_at(instant, rows[origins <= instant], study.run, data, settings, scramble)


def assert_no_look_ahead(study, data, settings, **where):
    for check in checks(study, data, settings, **where):
        assert check.compared > 0
        assert check.changed == 0, check


def looks_ahead(study, data, settings, **where):
    return any(check.changed for check in checks(study, data, settings, **where))
