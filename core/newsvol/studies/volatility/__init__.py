"""The volatility study: does news improve forecasts of each stock's variance?"""

from newsvol.studies.study import Need, Study, computed, deferred
from newsvol.studies.volatility.settings import VolatilitySettings

STUDY = Study(
    name="volatility",
    title="Volatility",
    question="Does news improve forecasts of each stock's variance?",
    settings=VolatilitySettings,
    needs=(
        Need("News", ("news",)),
        Need("Prices", ("prices", "bars", "realized")),
        Need("VIX", ("series",), required=False),
        Need("Factors", ("factors",), required=False),
        Need("Surprises", ("surprises",), required=False),
        Need("Search interest", ("trends",), required=False),
        Need("Company names", ("companies",), required=False),
        Need("Word list", ("wordlist",), required=False),
    ),
    run=computed(f"{__name__}.method", "run"),
    origins=deferred(f"{__name__}.method", "origins"),
    evidence=deferred(f"{__name__}.verdict", "evidence"),
    for_verdict=deferred(f"{__name__}.verdict", "for_verdict"),
    outlook=computed(f"{__name__}.outlook", "outlook"),
    plots=deferred(f"{__name__}.plots", "plots"),
    main_tables=deferred(f"{__name__}.plots", "main_tables"),
)
