"""nnetsauce's multitask classifier (T. Moudiki), rebuilt from scikit-learn parts."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_expit, softmax
from scipy.stats import qmc
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

CLUSTERERS = {"kmeans": KMeans, "gmm": GaussianMixture}


class MultitaskClassifier(ClassifierMixin, BaseEstimator):
    """One regression per class, on the features plus cluster memberships and hidden features.

    With `n_hidden_features=0, n_clusters=0` it is regression on an indicator matrix, as in
    The Elements of Statistical Learning, section 4.2.

    Parameters
    ----------
    estimator
        Any regressor with `fit` and `predict`. None means least squares.
    n_hidden_features
        How many ReLU features to add.
    n_clusters
        How many groups of similar rows to find. Each adds a yes/no feature.
    type_clust
        How to find them: "kmeans", or "gmm" for a Gaussian mixture.
    hidden_weights
        The ReLU features' weights, of shape (1 + features + n_clusters, n_hidden_features), with
        the intercept's row first. None means Sobol points.
    random_state
        The seed for the clustering.
    """

    def __init__(
        self,
        estimator: Any = None,
        n_hidden_features: int = 5,
        n_clusters: int = 2,
        type_clust: str = "kmeans",
        hidden_weights: ArrayLike | None = None,
        random_state: int | np.random.RandomState | None = 123,
    ) -> None:
        self.estimator = estimator
        self.n_hidden_features = n_hidden_features
        self.n_clusters = n_clusters
        self.type_clust = type_clust
        self.hidden_weights = hidden_weights
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from the rows of X and their labels y."""
        self._check_settings()
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, positions = np.unique(labels, return_inverse=True)
        Y = np.equal.outer(positions, range(len(self.classes_))).astype(float)

        self.input_scaler_, self.membership_scaler_, self.hidden_scaler_ = (
            StandardScaler().set_output(transform="default") for _ in range(3)
        )
        scaled = self.input_scaler_.fit_transform(rows)
        self.clusterer_ = None
        if self.n_clusters:
            make = CLUSTERERS[self.type_clust]
            self.clusterer_ = make(self.n_clusters, random_state=self.random_state).fit(scaled)
        self.hidden_weights_ = self._hidden_weights(1 + rows.shape[1] + self.n_clusters)

        features = self._features(scaled, learn=True)
        regressor = LinearRegression() if self.estimator is None else self.estimator
        # Least squares gives the same answer for all classes at once, far sooner. A forest doesn't.
        targets = [Y] if type(regressor) is LinearRegression else Y.T
        self.estimators_ = [clone(regressor, safe=False) for _ in targets]
        for estimator, target in zip(self.estimators_, targets, strict=True):
            estimator.fit(features, target)
        return self

    def predict_scores(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's regression on each row, (n, K), in the order of `classes_`."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        features = self._features(self.input_scaler_.transform(rows), learn=False)
        return np.column_stack([estimator.predict(features) for estimator in self.estimators_])

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """The expit of each score over its row's sum. These are flat: trust only their order."""
        # Working in logs keeps a row of very negative scores from becoming 0 / 0.
        return softmax(log_expit(self.predict_scores(X)), axis=1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The label with the highest score, for each row."""
        winners = self.predict_scores(X).argmax(axis=1)
        return self.classes_[winners]

    def _features(self, scaled: NDArray[np.float64], learn: bool) -> NDArray[np.float64]:
        """The inputs, memberships and hidden features side by side, every column scaled."""

        def scale(scaler: StandardScaler, columns: NDArray[Any]) -> NDArray[np.float64]:
            return scaler.fit_transform(columns) if learn else scaler.transform(columns)

        features = scaled
        if self.clusterer_ is not None:
            memberships = np.equal.outer(self.clusterer_.predict(scaled), range(self.n_clusters))
            features = np.hstack([features, scale(self.membership_scaler_, memberships)])
        if self.n_hidden_features:
            W = self.hidden_weights_
            hidden = np.maximum(W[0] + features @ W[1:], 0)
            features = np.hstack([features, scale(self.hidden_scaler_, hidden)])
        return features

    def _hidden_weights(self, height: int) -> NDArray[np.float64]:
        shape = (height, self.n_hidden_features)
        if self.hidden_weights is None:
            # Sobol points come in powers of two. The first is all zeros, and so of no use.
            doublings = int(self.n_hidden_features).bit_length()
            points = qmc.Sobol(height, scramble=False).random_base2(doublings)
            return points[1 : 1 + self.n_hidden_features].T
        W = check_array(self.hidden_weights, copy=True, input_name="hidden_weights")
        if W.shape != shape:
            raise ValueError(
                f"hidden_weights has shape {W.shape}, but needs {shape}: a row for the intercept, "
                "each feature and each cluster, and n_hidden_features columns."
            )
        return W

    def _check_settings(self) -> None:
        for name in ("n_hidden_features", "n_clusters"):
            check_scalar(getattr(self, name), name, (int, np.integer), min_val=0)
        if self.type_clust not in CLUSTERERS:
            raise ValueError(f"type_clust must be 'kmeans' or 'gmm', not {self.type_clust!r}.")
        if isinstance(self.estimator, type):
            raise TypeError(f"estimator needs its brackets: {self.estimator.__name__}().")
        if self.estimator is not None and not all(
            hasattr(self.estimator, method) for method in ("fit", "predict")
        ):
            raise TypeError(f"estimator needs fit and predict methods, not {self.estimator!r}.")
