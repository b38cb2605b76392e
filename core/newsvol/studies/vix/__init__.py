"""The VIX study: do the topics in the news forecast VIX?"""

from newsvol.studies.study import Need, Study, computed, deferred
from newsvol.studies.vix.settings import VixSettings

STUDY = Study(
    name="vix",
    title="VIX",
    question="Do the topics in the news forecast VIX?",
    settings=VixSettings,
    needs=(
        Need("News", ("news",)),
        Need("VIX", ("series",)),
        Need("Prices", ("prices",), required=False),
        Need("Factors", ("factors",), required=False),
        Need("Company names", ("companies",), required=False),
        Need("Word list", ("wordlist",), required=False),
    ),
    relabel=deferred("newsvol.studies.topic_modelling.words", "named"),
    run=computed(f"{__name__}.method", "run"),
    origins=deferred(f"{__name__}.method", "origins"),
    evidence=deferred(f"{__name__}.verdict", "evidence"),
    for_verdict=deferred(f"{__name__}.verdict", "for_verdict"),
    outlook=computed(f"{__name__}.outlook", "outlook"),
    plots=deferred(f"{__name__}.plots", "plots"),
    main_tables=deferred(f"{__name__}.plots", "main_tables"),
)
