import threading

from wristscan.app.gui.jobs import JobRunner, one_step, stop_all_jobs


def endless(started, closed):
    try:
        while True:
            started.set()
            yield 0.5
    finally:
        closed.set()


def test_work_runs_on_another_thread_and_reports_on_this_one(qtbot):
    runner, threads = JobRunner(), []
    runner.start(
        one_step(threading.get_ident),
        lambda worker: threads.extend([worker, threading.get_ident()]),
    )
    qtbot.waitUntil(lambda: bool(threads))
    assert threads[0] != threads[1] == threading.get_ident()
    assert not runner.busy


def test_a_replaced_job_is_never_heard_from(qtbot):
    runner, results, gate = JobRunner(), [], threading.Event()
    runner.start(one_step(gate.wait), results.append)
    runner.start(one_step(str, "new"), results.append)
    qtbot.waitUntil(lambda: bool(results))
    gate.set()
    stop_all_jobs()
    qtbot.wait(10)
    assert results == ["new"]


def test_cancelling_closes_the_generator(qtbot):
    runner, started, closed, results = JobRunner(), threading.Event(), threading.Event(), []
    runner.start(endless(started, closed), results.append, results.append)
    assert started.wait(30)
    with qtbot.waitSignal(runner.cancelled):
        runner.cancel()
    assert closed.wait(30)
    stop_all_jobs()
    qtbot.wait(10)
    assert results == []


def test_an_error_goes_to_its_handler(qtbot):
    runner, errors = JobRunner(), []
    runner.start(one_step(divmod, 1, 0), print, errors.append)
    qtbot.waitUntil(lambda: bool(errors))
    assert isinstance(errors[0], ZeroDivisionError)
