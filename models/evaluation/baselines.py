"""The ordinary classifiers that a fuzzy model has to match."""

from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .dataset import Dataset
from .steps import Steps
from .validation import Scorer

BASELINE_NAMES = {
    "logistic": "Logistic regression",
    "forest": "Random forest",
    "mlp": "MLP",
    "bayes": "Naive Bayes",
    "svm": "Linear SVM",
}
LARGE_TABLE_ROWS = 20_000  # from here on, the smaller forest and MLP of the paper's sepsis study


def make_baseline(key: str, *, rows: int, seed: int = 0) -> Any:
    """Build one of ``BASELINE_NAMES``, with its scaler inside so that it is fitted per fold."""
    size = 50 if rows >= LARGE_TABLE_ROWS else 100
    if key == "logistic":
        classifier = LogisticRegression(max_iter=1000)
    elif key == "forest":
        from sklearn.ensemble import RandomForestClassifier

        classifier = RandomForestClassifier(size, random_state=seed)
    elif key == "mlp":
        from sklearn.neural_network import MLPClassifier

        classifier = MLPClassifier((size,), max_iter=300, random_state=seed)
    elif key == "bayes":
        from sklearn.naive_bayes import GaussianNB

        classifier = GaussianNB()
    elif key == "svm":
        from sklearn.svm import LinearSVC

        classifier = LinearSVC(random_state=seed)
    else:
        raise KeyError(key)
    return make_pipeline(StandardScaler(), classifier)


def train_logistic(data: Dataset, watched: Dataset | None = None) -> Steps[Scorer]:
    yield 0.0
    fitted = make_baseline("logistic", rows=len(data)).fit(data.rows, data.labels)
    return lambda rows: fitted.predict_proba(rows)[:, 1]
