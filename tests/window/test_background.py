import threading
import time

import shiboken6
from PySide6.QtCore import QObject

from newsvol.jobs.runner import State


def until_cancelled(progress):
    progress.begin("Waiting", 4, "turns")
    progress.advance()
    while True:
        progress.check()
        time.sleep(0.01)


def test_a_superseded_answer_is_dropped_even_if_it_comes_last(launch):
    driver, answers = launch(), []
    begun, released = threading.Event(), threading.Event()
    driver.workspace.read(driver.window, lambda: begun.set() or released.wait(10), answers.append)
    driver.wait(begun.is_set)
    driver.workspace.read(driver.window, lambda: "latest", answers.append)
    driver.settle()
    released.set()
    driver.workspace.close()
    driver.settle()
    assert answers == ["latest"]


def test_an_answer_is_not_given_to_an_owner_that_has_gone(launch):
    driver, owner, answers = launch(), QObject(), []
    driver.workspace.read(owner, lambda: 1, answers.append)
    driver.workspace.submit(owner, "Work", lambda _: 2, answers.append)
    shiboken6.delete(owner)
    driver.settle()
    assert answers == []


def test_a_read_does_not_wait_for_a_job_and_is_answered_on_the_gui_thread(launch):
    driver, threads = launch(), []
    job = driver.workspace.submit(driver.window, "Long", until_cancelled, print)
    driver.workspace.read(
        driver.window,
        threading.current_thread,
        lambda worker: threads.extend([worker, threading.current_thread()]),
    )
    driver.wait(lambda: threads, 30)
    assert not job.ended
    assert [thread is threading.main_thread() for thread in threads] == [False, True]


def test_the_jobs_bar_shows_progress_and_cancels_the_running_job_or_a_waiting_one(launch):
    driver = launch()
    bar = driver.window.jobs_bar
    first, second = (
        driver.workspace.submit(bar, title, until_cancelled, print) for title in ("First", "Second")
    )
    driver.wait(lambda: "1 of 4 turns" in bar.status.text(), 30)
    assert (bar.title.text(), bar.queue.text()) == ("First", "1 waiting")
    bar.queue.menu().aboutToShow.emit()
    bar.queue.menu().actions()[0].trigger()
    assert (first.state, second.state) == (State.RUNNING, State.CANCELLED)
    driver.click(bar.cancel)
    assert bar.status.text() == "First: cancelled."


def test_garbage_is_collected_on_the_gui_thread(launch):
    class Cycle:
        def __del__(self):
            threads.append(threading.current_thread())

    def litter():
        for _ in range(5000):
            cycle = Cycle()
            cycle.itself = cycle

    driver, threads = launch(), []
    driver.workspace.read(driver.window, litter, print)
    driver.wait(lambda: threads, 30)
    assert set(threads) == {threading.main_thread()}


def test_a_fault_in_a_job_is_shown_and_the_next_job_runs(launch):
    driver, answers = launch(), []
    driver.workspace.submit(driver.window, "Faulty", lambda _: 1 / 0, answers.append)
    driver.workspace.submit(driver.window, "Sound", lambda _: 1, answers.append)
    driver.settle()
    assert "ZeroDivisionError" in driver.window.message.text()
    assert answers == [1]
