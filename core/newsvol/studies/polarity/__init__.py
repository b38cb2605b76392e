"""The polarity study: which words move prices, and can they be traded?"""

from newsvol.studies.polarity.settings import PolaritySettings
from newsvol.studies.study import Need, Study, computed, deferred

STUDY = Study(
    name="polarity",
    title="Polarity",
    question="Which words move prices, and can they be traded?",
    settings=PolaritySettings,
    needs=(
        Need("News", ("news",)),
        Need("Daily prices", ("prices",)),
        Need("Factors", ("factors",), required=False),
        Need("Company names", ("companies",), required=False),
        Need("Word list", ("wordlist",), required=False),
    ),
    amend=computed(f"{__name__}.method", "retrade"),
    run=computed(f"{__name__}.method", "run"),
    origins=deferred(f"{__name__}.method", "origins"),
    evidence=deferred(f"{__name__}.verdict", "evidence"),
    for_verdict=deferred(f"{__name__}.verdict", "for_verdict"),
    outlook=computed(f"{__name__}.outlook", "outlook"),
    plots=deferred(f"{__name__}.plots", "plots"),
    main_tables=deferred(f"{__name__}.plots", "main_tables"),
)
