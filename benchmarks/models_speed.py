"""Processor time of the two models on one thread, beside anfis-toolbox and niapy.

Run ``python -m benchmarks.models_speed`` with WRISTSCAN_SAMPLES set and the peers installed.
"""

import time
from functools import partial

import numpy as np
from anfis_toolbox import ANFISRegressor
from niapy.algorithms.basic import GreyWolfOptimizer
from niapy.problems import Problem
from niapy.task import Task
from threadpoolctl import threadpool_limits

from benchmarks.models_accuracy import POSITIVE_VALUES, read_table
from wristscan.models import AnfisClassifier, GwoFnnClassifier, model_from_json, select_anfis
from wristscan.thermal.progress import finish


def seconds(work, repeats=3):
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return float(np.median(times))


def report(what, figures, target, met):
    print(f"{what}: {figures} (target {target}): {'met' if met else 'MISSED'}", flush=True)


def noisy_table(n_rows, n_features=3):
    rng = np.random.default_rng(0)
    rows = rng.random((n_rows, n_features))
    return rows, (rows[:, 0] - rows[:, 1] ** 2 + rng.normal(0, 0.3, n_rows) > 0.15).astype(int)


def peer_anfis(rows, y, epochs):
    nine = [(i, j, (i + j) % 3) for i in range(3) for j in range(3)]
    ANFISRegressor(
        n_mfs=3, rules=nine, optimizer="hybrid", learning_rate=0.05, epochs=epochs, random_state=0
    ).fit(rows, y)


def our_anfis(rows, y, epochs):
    # The peer trains its widths too.
    AnfisClassifier("hybrid", max_epochs=epochs, target_mse=None, train_widths=True).fit(rows, y)


def epoch_ms(fit, rows, y, epochs):
    """The cost of one more epoch, so that neither side's set-up counts."""
    return (
        1000
        * (seconds(lambda: fit(rows, y, epochs + 1)) - seconds(lambda: fit(rows, y, 1)))
        / epochs
    )


def hybrid_epochs():
    for n_rows, our_epochs, peer_epochs in ((32, 4000, 400), (10_000, 200, 8)):
        table = noisy_table(n_rows)
        ours, peer = (
            epoch_ms(our_anfis, *table, our_epochs),
            epoch_ms(peer_anfis, *table, peer_epochs),
        )
        figures = f"{ours:.3f} ms, anfis-toolbox {peer:.2f} ms, {peer / ours:.0f} times as fast"
        report(f"Hybrid epoch, {n_rows:,} rows", figures, "20 times", peer >= 20 * ours)


def run_algorithm_1(*arguments):
    finish(select_anfis(*arguments))


def algorithm_1():
    rows, y = noisy_table(40)
    peer = seconds(lambda: peer_anfis(rows[:32], y[:32], 4000), repeats=1)
    print(f"anfis-toolbox, one fit of 4,000 epochs: {peer:.2f} s")
    # The time depends on how soon the fits reach MSE 0.08, so take 40 rows of every real table.
    times = {}
    for name in POSITIVE_VALUES:
        table, labels = read_table(name)
        order = np.random.default_rng(0).permutation(len(labels))
        forty = np.r_[order[labels[order] == 1][:19], order[labels[order] == 0][:21]]
        times[name] = seconds(partial(run_algorithm_1, table[forty, :3], labels[forty]), repeats=1)
    slowest = max(times, key=times.get)
    cases = {
        "median of eight tables": np.median([*times.values()]),
        f"slowest ({slowest})": times[slowest],
    }
    for case, ours in cases.items():
        figures = f"{ours:.2f} s, {ours / peer:.2f} of that"
        report(f"Algorithm 1, all 60 fits, {case}", figures, 0.25, ours <= peer / 4)
    unstopped = AnfisClassifier("hybrid", target_mse=None)
    ours = seconds(partial(run_algorithm_1, rows, y, unstopped), repeats=1)
    print(f"All 60 fits kept going for 4,000 epochs: {ours:.2f} s, {ours / peer:.2f} of that")


class OutputWeights(Problem):
    """The GWO-FNN's own loss, for niapy."""

    def __init__(self, model, rows, y):
        super().__init__(model.n_rules + 1, -1, 1)
        self.strengths, self.y = model.rule_base.strengths(model.scaling.apply(rows)), y

    def _evaluate(self, weights):
        errors = 1 / (1 + np.exp(-weights[0] - self.strengths @ weights[1:])) - self.y
        return errors @ errors / len(errors)


def grey_wolves():
    for n_features in (3, 4):
        rows, y = noisy_table(500, n_features)
        ours, peers = [], []
        for seed in range(5):
            classifier = GwoFnnClassifier(random_state=seed)
            took = seconds(partial(classifier.fit, rows, y))
            ours.append((took, np.mean((classifier.model_.score(rows) - y) ** 2)))
            task = Task(problem=OutputWeights(classifier.model_, rows, y), max_iters=200)
            took = seconds(partial(GreyWolfOptimizer(population_size=20, seed=seed).run, task), 1)
            peers.append((took, task.x_f))
        (our_s, our_loss), (peer_s, peer_loss) = np.median([ours, peers], axis=1)
        report(
            f"GWO, {4**n_features} rules, 500 rows",
            f"whole fit {our_s:.3f} s to MSE {our_loss:.4f}, niapy's search {peer_s:.3f} s to "
            f"{peer_loss:.4f}, {peer_s / our_s:.1f} times as fast",
            "4 times, at no higher loss",
            peer_s >= 4 * our_s and our_loss <= peer_loss,
        )


def large_tables():
    tables = {"sepsis rows": read_table("sepsis_survival"), "distinct rows": noisy_table(110_204)}
    for name, table in tables.items():
        for classifier in (AnfisClassifier(), GwoFnnClassifier()):
            took = seconds(partial(classifier.fit, *table), repeats=1)
            report(f"{classifier!r}, 110,204 {name}", f"{took:.2f} s", "seconds", took < 10)


def everyday_calls():
    rows, y = noisy_table(40)
    for classifier in (AnfisClassifier(), GwoFnnClassifier()):
        fit_s = seconds(partial(classifier.fit, rows, y), 31)
        model = classifier.model_
        explain_s = seconds(partial(model.explain, rows[0]), 101)
        load_s = seconds(partial(model_from_json, model.to_json()), 31)
        surface_s = seconds(partial(model.score_surface, 0, 1), 11)
        print(
            f"{classifier!r}, 40 rows: fit {1000 * fit_s:.1f} ms, "
            f"explain {1000 * explain_s:.2f} ms, "
            f"load {1000 * load_s:.1f} ms, score surface {1000 * surface_s:.1f} ms"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        hybrid_epochs()
        algorithm_1()
        grey_wolves()
        large_tables()
        everyday_calls()
