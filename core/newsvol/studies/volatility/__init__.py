"""The volatility study: does news improve forecasts of each stock's variance?"""

from typing import TYPE_CHECKING

from newsvol.jobs.progress import Progress
from newsvol.studies.study import Need, Study
from newsvol.studies.volatility.settings import VolatilitySettings

if TYPE_CHECKING:
    from newsvol.studies.dataset import Dataset
    from newsvol.studies.result import Result


def run(data: "Dataset", settings: VolatilitySettings, progress: Progress) -> "Result":
    # The form and the command line's help need the settings, but none of the numerical libraries.
    from newsvol.studies.volatility import method

    return method.run(data, settings, progress)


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
    run=run,
)
