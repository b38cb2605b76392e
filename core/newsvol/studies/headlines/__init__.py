"""The headlines study: does a quarter's news tell a stock's trend and volatility in the next?"""

from newsvol.studies.headlines.settings import HeadlinesSettings
from newsvol.studies.study import Need, Study, computed, deferred

STUDY = Study(
    name="headlines",
    title="Headlines",
    question="Do a quarter's headlines tell a stock's trend and volatility in the next?",
    settings=HeadlinesSettings,
    needs=(
        Need("News", ("news",)),
        Need("Daily prices", ("prices",)),
        Need("Company names", ("companies",), required=False),
        Need("Factors", ("factors",), required=False),
    ),
    run=computed(f"{__name__}.method", "run"),
    origins=deferred(f"{__name__}.method", "origins"),
    evidence=deferred(f"{__name__}.scores", "evidence"),
    for_verdict=deferred(f"{__name__}.scores", "for_verdict"),
    outlook=computed(f"{__name__}.outlook", "outlook"),
    plots=deferred(f"{__name__}.plots", "plots"),
    main_tables=deferred(f"{__name__}.plots", "main_tables"),
)
