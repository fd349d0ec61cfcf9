"""Test AUC from 32 training rows, beside logistic regression and anfis-toolbox.

Run ``python -m benchmarks.models_accuracy`` with WRISTSCAN_SAMPLES set and the peers installed.
"""

import csv
import os
import sys
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
from anfis_toolbox import ANFISClassifier, ANFISRegressor
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from threadpoolctl import threadpool_limits

from wristscan.models import AnfisClassifier, GwoFnnClassifier

N_POSITIVE, N_NEGATIVE, N_FEATURES = 15, 17, 3
DRAWS, PEER_DRAWS = 50, 8
PEER_EPOCHS = 100
LOGISTIC, ANFIS, GWO_FNN = "logistic regression", "ANFIS, default", "GWO-FNN, default"
POSITIVE_VALUES = {
    "iris": "Iris-virginica",
    "mammographic_masses": "1",
    "haberman": "2",
    "blood_transfusion": "1",
    "liver_disorders": "2",
    "immunotherapy": "0",
    "cryotherapy": "1",
    "sepsis_survival": "0",
}


def read_table(name):
    """The complete rows of one public table, and which of them are positive."""
    if "WRISTSCAN_SAMPLES" not in os.environ:
        sys.exit("Set WRISTSCAN_SAMPLES to the folder that holds tables/.")
    with (Path(os.environ["WRISTSCAN_SAMPLES"]) / "tables" / f"{name}.csv").open() as file:
        cells = np.array([row for row in csv.reader(file) if all(row)][1:])
    return cells[:, :-1].astype(float), (cells[:, -1] == POSITIVE_VALUES[name]).astype(int)


def other_tables():
    """Tables that played no part in choosing the models' constants."""
    diabetes, progress = load_diabetes(return_X_y=True)
    wine, grower = load_wine(return_X_y=True)
    return {
        "breast_cancer": load_breast_cancer(return_X_y=True),
        "diabetes": (diabetes, (progress > np.median(progress)).astype(int)),
        "wine": (wine, (grower == 1).astype(int)),
    }


def xor_table():
    rows = np.random.default_rng(0).uniform(-1, 1, (2000, 3))  # the third feature is noise
    return rows, (rows[:, 0] * rows[:, 1] > 0).astype(int)


def ours(classifier):
    return lambda rows, y, test: classifier.fit(rows, y).decision_function(test)


def scaled(scaler, scores):
    return lambda rows, y, test: scores(scaler.fit_transform(rows), y, scaler.transform(test))


def peer_hybrid(rows, y, test):
    nine = [(i, j, (i + j) % 3) for i in range(3) for j in range(3)]
    peer = ANFISRegressor(
        n_mfs=3,
        rules=nine,
        optimizer="hybrid",
        learning_rate=0.05,
        epochs=PEER_EPOCHS,
        random_state=0,
    )
    return peer.fit(rows, y).predict(test)


def peer_classifier(rows, y, test):
    peer = ANFISClassifier(n_classes=2, learning_rate=0.05, epochs=PEER_EPOCHS, random_state=0)
    return peer.fit(rows, y).predict_proba(test)[:, 1]


MODELS = {
    LOGISTIC: scaled(StandardScaler(), ours(LogisticRegression())),
    ANFIS: ours(AnfisClassifier()),
    "ANFIS, log_skewed": ours(AnfisClassifier(log_skewed=True)),
    "ANFIS, hybrid, sigma 0.1": ours(AnfisClassifier("hybrid", sigma=0.1, max_epochs=300)),
    GWO_FNN: ours(GwoFnnClassifier()),
    "GWO-FNN, And": ours(GwoFnnClassifier("and")),
    "GWO-FNN, Uni": ours(GwoFnnClassifier("uni")),
    "GWO-FNN, penalised": ours(GwoFnnClassifier(solver="penalised")),
}
PEERS = {
    "anfis-toolbox, hybrid": scaled(MinMaxScaler(), peer_hybrid),
    "anfis-toolbox, classifier": scaled(MinMaxScaler(), peer_classifier),
}


def draw(rows, y, rng):
    """Training and test rows, with the features that look best on the training rows alone."""
    positive, negative = (rng.permutation(np.flatnonzero(y == label)) for label in (1, 0))
    train = np.r_[positive[:N_POSITIVE], negative[:N_NEGATIVE]]
    test = np.r_[positive[N_POSITIVE:][:500], negative[N_NEGATIVE:][:500]]
    merit = np.nan_to_num(f_classif(rows[train], y[train])[0])
    best = rows[:, np.sort(np.argsort(-merit)[:N_FEATURES])]
    return best[train], y[train], best[test], y[test]


def measure(tables):
    """Each model's AUCs, as (tables, draws). The slow peers take only the first draws."""
    aucs = defaultdict(list)
    for rows, y in tables.values():
        rng = np.random.default_rng(1)
        draws = [draw(rows, y, rng) for _ in range(DRAWS)]
        for name, scores in (MODELS | PEERS).items():
            chosen = draws[:PEER_DRAWS] if name in PEERS else draws
            aucs[name].append([roc_auc_score(each[3], scores(*each[:3])) for each in chosen])
    return {name: np.array(values) for name, values in aucs.items()}


def verdict(claim, value, least):
    outcome = "met" if value >= least else "MISSED"
    print(f"{claim}: {value:+.3f} (target {least:+.2f} or more): {outcome}")


def main():
    warnings.simplefilter("ignore")  # constant features in a draw, and the peer's overflows
    groups = {
        "eight tables": measure({name: read_table(name) for name in POSITIVE_VALUES}),
        "three others": measure(other_tables()),
        "XOR": measure({"xor": xor_table()}),
    }
    print(f"Mean test AUC from 32 training rows; {DRAWS} draws a table, {PEER_DRAWS} for peers\n")
    print(" " * 28 + "".join(f"{group:>14}" for group in groups))
    for name in MODELS | PEERS:
        print(f"{name:28}" + "".join(f"{aucs[name].mean():14.3f}" for aucs in groups.values()))
    for group in ("eight tables", "three others"):
        aucs = groups[group]
        print(f"\nOn the {group}, over the same draws:")
        verdict("ANFIS minus logistic regression", np.mean(aucs[ANFIS] - aucs[LOGISTIC]), -0.01)
        for peer in PEERS:
            verdict(f"ANFIS minus {peer}", np.mean(aucs[ANFIS][:, :PEER_DRAWS] - aucs[peer]), 0)
        verdict("GWO-FNN minus logistic regression", np.mean(aucs[GWO_FNN] - aucs[LOGISTIC]), -0.04)
    print()
    verdict("ANFIS on XOR", groups["XOR"][ANFIS].mean(), 0.8)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
