from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from newsvol.errors import NewsVolError
from newsvol_desktop.driver import place_of
from newsvol_desktop.plots.bar_plot import ROW_HEIGHT, Bar, BarPlot
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Band, Bars, Line, Panel

DAYS = pd.bdate_range("2024-01-01", periods=40)
RISING = pd.Series(np.geomspace(1, 1000, len(DAYS)), DAYS)
PANELS = [
    Panel(
        "Variance",
        [Line("<b>A</b>", RISING, 0), Line("B", RISING * 5, 1), Band("Range", RISING / 2, RISING, 0)],
        can_log=True,
    ),
    Panel("Stories", [Bars("Count", pd.Series([3, 7], DAYS[[4, 9]]))], ",.0f", height=1),
]


@pytest.fixture
def driver(launch):
    return launch()


@pytest.fixture
def plot(driver, qtbot):
    plot = TimePlot(driver.workspace)
    qtbot.addWidget(plot)
    plot.resize(800, 400)
    plot.show()
    driver.settle()
    plot.draw("Rising", PANELS)
    driver.settle()
    return plot


def top_of(plot):
    return plot.items[0].vb.viewRange()[1][1]


def test_the_panels_fill_a_plot_that_was_shown_empty(plot):
    assert plot.items[-1].sceneBoundingRect().bottom() == pytest.approx(plot.view.height(), abs=2)


def test_a_click_picks_the_nearest_day_and_the_arrow_keys_step_from_it(driver, plot):
    picked = []
    plot.day_clicked.connect(picked.append)
    driver.click_day(plot, pd.Timestamp("2024-01-06 06:00"))
    QTest.keyClick(plot.view, Qt.Key.Key_Right)
    assert picked == [pd.Timestamp("2024-01-05"), pd.Timestamp("2024-01-08")]


def test_days_keep_their_dates_west_of_greenwich(plot):
    axis = plot.items[-1].getAxis("bottom")
    ((spacing, ticks),) = axis.tickValues(DAYS[0].timestamp(), DAYS[2].timestamp(), 800)
    assert axis.tickStrings(ticks, 1, spacing) == ["01 Jan 24", "02 Jan 24", "03 Jan 24"]


def test_the_crosshair_reads_off_every_panel_and_shows_names_as_text(plot):
    plot.view.scene().sigMouseMoved.emit(QPointF(place_of(plot, DAYS[9])))
    text = plot.readout.text()
    assert plot.readout.isVisible()
    assert "Fri 12 Jan 2024" in text
    assert "&lt;b&gt;A&lt;/b&gt;" in text
    assert f">{RISING.iloc[9] * 5:.2f}<" in text
    assert ">7<" in text


def test_a_click_in_the_legend_hides_a_series_and_the_scale_follows(driver, plot):
    assert top_of(plot) > 5000
    place = plot.view.mapFromScene(plot.legend.mapToScene(plot.legend.places["B"].center()))
    driver.click(plot.view.viewport(), place)
    assert 1000 < top_of(plot) < 1100


def test_the_log_scale_is_labelled_in_plain_numbers(driver, plot):
    driver.click(plot.log_button)
    axis = plot.items[0].getAxis("left")
    ((spacing, ticks),) = axis.tickValues(*axis.range, 150)
    assert axis.tickStrings(ticks, 1, spacing) == ["1", "10", "100", "1,000"]


def test_panels_zoom_together_and_keep_the_zoom_when_asked(driver, plot):
    plot.show_period(DAYS[5], DAYS[20])
    plot.draw("Again", PANELS, keep_zoom=True)
    driver.settle()
    for item in plot.items:
        assert item.vb.viewRange()[0] == pytest.approx([DAYS[5].timestamp(), DAYS[20].timestamp()], abs=3600)
    driver.click(plot.span_buttons["All"])
    assert plot.period()[0] < DAYS[0]


@pytest.mark.parametrize("values", [RISING.iloc[:0], RISING.iloc[:1], RISING * np.nan, RISING * 0])
def test_a_series_with_nothing_to_scale_by_is_drawn_with_finite_axes(driver, plot, values):
    plot.log_button.setChecked(True)
    plot.draw("Little", [Panel("Unit", [Line("A", values), Bars("B", values)], can_log=True)])
    driver.click(plot.view.viewport())
    assert np.isfinite(plot.items[0].vb.viewRange()).all()


def test_exports_hold_the_title_and_the_legend(plot, tmp_path):
    plot.export(tmp_path / "plot.svg")
    plot.export(tmp_path / "plot.png")
    words = {text.strip() for text in ElementTree.parse(tmp_path / "plot.svg").getroot().itertext()}
    assert {"Rising", "<b>A</b>", "Count"} <= words
    assert QImage(str(tmp_path / "plot.png")).width() == 2 * plot.view.width()
    with pytest.raises(NewsVolError, match="Cannot write"):
        plot.export(tmp_path / "absent" / "plot.png")


def test_a_click_on_a_bar_gives_its_position(driver, qtbot):
    bars, clicked = BarPlot(driver.workspace), []
    qtbot.addWidget(bars)
    bars.bar_clicked.connect(clicked.append)
    bars.draw("Effects", [Bar("Up", 2), Bar("Down", -1)], "Percent")
    bars.show()
    driver.settle()
    driver.click(bars.view.viewport(), QPoint(30, ROW_HEIGHT + 8))
    assert clicked == [1]
