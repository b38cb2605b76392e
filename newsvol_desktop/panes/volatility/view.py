"""A volatility run."""

from newsvol_desktop.panes.result import ResultView


class VolatilityView(ResultView):
    pass
