# %% [markdown]
# # Lesson 6: Straight lines, ESL and nnetsauce
#
# Any spreadsheet can fit a trend line. Can trend lines tell which of our shop's three departments a customer prefers?
#
# They can. The method is in section 4.2 of *The Elements of Statistical Learning*, a textbook by Hastie, Tibshirani and Friedman that everyone calls **ESL**. It has one spectacular flaw. A Python package called **nnetsauce** starts from the same idea, and works around the flaw.
#
# By the end of this lesson you will be able to:
#
# - build a classifier from one trend line per class;
# - show how it can lose a whole class, and cure that;
# - reproduce a table from the textbook, and see through a perfect score;
# - tell a model that picks the right class from one whose probabilities you can trust.
#
# This is a long lesson, best taken in two sittings of about 45 minutes. The first builds the method, and holds all three exercises. The second tries it on real data. We will tell you when you reach the break.
#
# Run each cell with **Shift+Enter**, starting with the one below.

# %%
import numpy as np

import lib
from autograder import check, hint
from lib.figures import masking

np.set_printoptions(precision=3, suppress=True)  # print 0.007, not 6.69285092e-03

# %% [markdown]
# ## One line per class
#
# Here are eight made-up customers of our shop. Four have used no discount, and four have used one. Each has a favourite department (apparel, home or accessories), which is the **class** that we want to predict.
#
# A trend line needs numbers, so we give each class a yes/no column, 1 for yes and 0 for no. Such a column is an **indicator**. The table of them, $Y$, is the **indicator matrix**: ESL's name for the one-hot rows of lesson 1. The table library pandas makes it with `get_dummies`.

# %%
import pandas as pd

# %%
classes = ["apparel", "home", "accessories"]
discounts = np.array([0, 0, 0, 0, 1, 1, 1, 1])
favourites = ["apparel", "home", "home", "accessories"] + ["apparel"] * 3 + ["accessories"]

Y = pd.get_dummies(favourites, dtype=int)[classes]
Y.assign(discounts=discounts)

# %% [markdown]
# Look at the `home` column for the first four customers: 0, 1, 1, 0. Its average is 0.5, and half of them do prefer home. Here is every such average:

# %%
Y.groupby(discounts).mean().rename_axis("discounts")

# %% [markdown]
# **The average of an indicator is a probability.** (ESL says "expectation" for a long-run average.) And estimating an average is just what a trend line does. So fit one line to each column, and read its height as that class's probability.
#
# You can do these three in your head. Apparel starts at 0.25 and gains 0.5 with a discount, so its line is $0.25 + 0.5 \times \text{discounts}$. The starting height is the line's **intercept**, and the gain is its **slope**. Both are called **weights**, or coefficients. We keep them in a table $W$, with a column per class.

# %%
W = np.array(
    [
        [0.25, 0.5, 0.25],  # intercepts: apparel, home, accessories
        [0.5, -0.5, 0.0],  # slopes
    ]
)

# %% [markdown]
# What we know about a customer is a row of **features**. Ours is (1, discounts), where the 1 is there to be multiplied by the intercept. NumPy's `@` multiplies each feature by its weight and adds up, once per class. That gives the three lines' heights, which we call **scores**. The highest score is the prediction.

# %%
np.array([1, 1]) @ W  # a customer with one discount

# %%
lib.guess(
    "A new customer has used two discounts. What is their score for home?",
    "Less than 0",
    "0, as nothing can be less likely than that",
    "0.25",
)

# %%
np.array([1, 2]) @ W

# %% [markdown]
# A 125% chance of apparel, and a −50% chance of home! A straight line doesn't know when to stop.
#
# The scores do still add up to 1. That is no accident: every row of $Y$ adds up to 1, and lines with an intercept inherit that.

# %%
masking.lines([0, 1, 2, 3], np.array([[1, 0], [1, 1], [1, 2], [1, 3]]) @ W)

# %% [markdown]
# With real data a line seldom passes through all the averages, so we need a rule for the best one. For each customer take the gap, score minus indicator. Square the gaps, so that misses in both directions count, and add them up. The best line makes that total smallest. This rule is **least squares**, and fitting lines by it is **linear regression**.
#
# Stack the customers' rows of features into a table $X$. Then $XW$, which is `X @ W`, holds everybody's scores. In lesson 3 we had to hunt for good weights step by step. Here a little calculus, which we skip, gives an equation that the best $W$ satisfies:
#
# $$(X^\top X)\,W = X^\top Y$$
#
# $X^\top$ is $X$ **transposed**, with its rows turned into columns: `X.T` in NumPy. Two tables written side by side are multiplied with `@`.
#
# In school algebra you solve $2w = 6$ by dividing. Tables can't be divided like that, but `np.linalg.solve(A, B)` does the same job: it finds the $W$ for which $AW = B$.

# %%
np.linalg.solve([[2, 0], [0, 5]], [[6], [20]])  # 2 × what = 6, and 5 × what = 20?

# %% [markdown]
# ### Exercise: fit_indicator_regression
#
# Write `fit_indicator_regression(X, Y)`, which returns the least-squares weights.
#
# - `X` has shape $(n, d)$: a row for each of $n$ customers, and a column for each of $d$ features. If an intercept is wanted, its column of ones is already there, so don't add one.
# - `Y` has shape $(n, K)$: an indicator column for each of $K$ classes.
# - The result has shape $(d, K)$.
#
# For our eight customers, the features are four rows of `[1, 0]` and then four of `[1, 1]`, and the result is the `W` above. The cell after the check tries this for you.
#
# Both arguments are NumPy arrays, to be left unchanged. You may assume that no column of `X` can be made from the others, so there is only one best answer. Anything in `np.linalg` is allowed, but not a ready-made model such as scikit-learn's `LinearRegression`.
#
# Stuck? Run `hint("fit_indicator_regression")` in a new cell, then `hint("fit_indicator_regression", 2)`.


# %%
def fit_indicator_regression(X, Y):
    """Features (n, d) and indicators (n, K) in; least-squares weights (d, K) out."""
    ### BEGIN SOLUTION
    return np.linalg.solve(X.T @ X, X.T @ Y)
    ### END SOLUTION


# %% points=3
check(fit_indicator_regression)
### BEGIN HIDDEN TESTS
check(fit_indicator_regression, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown] tags=["solution-only"]
# `np.linalg.lstsq(X, Y)[0]` is just as good, and is what to use at work: it also copes when one column of `X` repeats what the others say.

# %% [markdown]
# Does your function find the weights that we worked out in our heads? (`lib.needs` only makes a cell wait politely until your function is ready.)

# %%
with lib.needs("fit_indicator_regression"):
    X = np.column_stack([np.ones(8), discounts])  # two columns, side by side
    print(fit_indicator_regression(X, Y.to_numpy()))

# %% [markdown]
# ## An easy test
#
# Odd scores needn't matter if the right class still comes out on top. So let's try the easiest problem imaginable.
#
# Here are 90 more made-up customers, 30 of each class. Accessories fans spend 10 to 30 dollars an order, apparel fans 40 to 60, and home fans 70 to 90. The groups don't even touch.

# %%
spend = np.concatenate([np.linspace(low, low + 20, 30) for low in (10, 40, 70)])  # evenly spaced
truth = ["accessories"] * 30 + ["apparel"] * 30 + ["home"] * 30

X_spend = np.column_stack([np.ones(90), spend])
Y_spend = pd.get_dummies(truth, dtype=int)[classes].to_numpy()

# %%
lib.guess(
    "We fit three lines and predict the class whose line is highest. "
    "How many of the 30 apparel customers will be recognised?",
    "All 30",
    "About half",
    "None",
)

# %% [markdown]
# scikit-learn's `LinearRegression` does the same job as your function. It learns with `fit`, and gives the scores with `predict`.

# %%
from sklearn.linear_model import LinearRegression, LogisticRegression

# %%
straight_scores = LinearRegression().fit(X_spend, Y_spend).predict(X_spend)
masking.masked(spend, truth, straight_scores)

# %% [markdown]
# None. From left to right, apparel's indicator goes *no, yes, no*. A straight line can't go up and then down, so the best it can do is lie flat at ⅓. On the left the accessories line beats it, and on the right the home line does.
#
# ESL calls this **masking**: a class in the middle is hidden by its neighbours. It threatens whenever classes come in an order, such as small, medium and large spenders.
#
# Is the data to blame? Try softmax regression, the model of lessons 1 to 3, which scikit-learn calls `LogisticRegression`. We ask for its **accuracy** on the same 90 customers: the share of its predictions that are right. (That method is named `score`, but has nothing to do with our scores.)

# %%
LogisticRegression(max_iter=1000).fit(X_spend, truth).score(X_spend, truth)

# %% [markdown]
# All 90 right. Its scores are straight lines too, but they needn't stay close to 0 and 1, so they are free to tilt until each class has its turn on top. The fault lies with least squares.
#
# ## The cure: let the lines bend
#
# Apparel needs a line that goes up and then down. We can have one without touching the regression, by giving it a feature with a bend in it: *dollars spent above 50*.
#
# | Order value | 20 | 50 | 60 | 80 |
# |---|---|---|---|---|
# | Order value − 50 | −30 | 0 | 10 | 30 |
# | Dollars above 50 | 0 | 0 | 10 | 30 |
#
# Below 50 the new feature is silent. Above 50 it adds a slope of its own, so each line can change direction there.
#
# It took two steps. First came a weighted sum of the features, $-50 \times 1 + 1 \times \text{order value}$. Then negative results became 0. That second step has a grand name, **ReLU**, for "rectified linear unit":
#
# $$\text{ReLU}(z) = \text{the larger of } z \text{ and } 0$$
#
# Here $z$ is any number. A feature made like this is a **hidden feature**, because it lives inside the model and not in your data. Neural networks are built from them. To make several at once, give each its own column in a table of weights. We call it $W$ too, but it is separate from the regression's. The hidden features are then
#
# $$H = \text{ReLU}(XW)$$
#
# ### Exercise: hidden_features
#
# Write `hidden_features(X, W)`, which returns $H$.
#
# - `X` has shape $(n, d)$, and already holds any column of ones.
# - `W` has shape $(d, m)$: a column of weights for each of $m$ hidden features.
# - The result has shape $(n, m)$. ReLU acts on each number separately.
#
# Both arguments are NumPy arrays, to be left unchanged. For example, `hidden_features(np.array([[1, 20], [1, 80]]), np.array([[-50], [1]]))` is `[[0], [30]]`.
#
# Stuck? Run `hint("hidden_features")`, then `hint("hidden_features", 2)`.


# %%
def hidden_features(X, W):
    """Features (n, d) and weights (d, m) in; hidden features (n, m) out."""
    ### BEGIN SOLUTION
    return np.maximum(X @ W, 0)
    ### END SOLUTION


# %% points=2
check(hidden_features)
### BEGIN HIDDEN TESTS
check(hidden_features, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# ### Play
#
# Now put your two functions to work. Make the hidden feature, set it beside the old features, and fit the lines again.


# %%
def scores_with_bend(bend):
    H = hidden_features(X_spend, np.array([[-bend], [1]]))
    wider = np.column_stack([X_spend, H])
    return wider @ fit_indicator_regression(wider, Y_spend)


with lib.needs("fit_indicator_regression", "hidden_features"):
    masking.play_with_bend(spend, truth, scores_with_bend)

# %% [markdown]
# With the bend at 50, apparel's line becomes a tent, and all 30 customers are recognised.
#
# 1. Drag the bend to the left. How far can it go before the first apparel customer is lost?
# 2. Drag it as far left as it goes. Why does the masking come back?
#
# <details><summary>What you should find (click to open)</summary>
#
# 1. All the way to 30, although by then a few customers of the other classes are called apparel.
# 2. With the bend at 12, nearly every customer is on the same side of it. For them the lines are straight again, and only 3 of the 30 are recognised.
#
# </details>

# %% [markdown]
# So the bend needn't be in just the right place. That is nnetsauce's bet: don't search for good hidden weights at all. Scatter a few bends, and let the regression use those that help. Its hidden weights are **quasi-random**: they come from a fixed list, the Sobol sequence, which spreads out more evenly than dice rolls would.
#
# ## From scores to probabilities
#
# We still have that −50% chance to deal with. nnetsauce passes each score $f$ through an S-shaped curve called **expit**, or the logistic function:
#
# $$\text{expit}(f) = \frac{1}{1 + e^{-f}}$$
#
# Here $e \approx 2.718$, and $e^{-f}$ is `np.exp(-f)`. Whatever goes in, a number between 0 and 1 comes out, and a higher score always gives a higher number. The SciPy library has it ready-made:

# %%
from scipy.special import expit

# %%
expit([-5, -0.5, 0, 0.25, 1.25, 5])

# %%
masking.squash(expit)

# %% [markdown]
# Our two-discount customer had the scores (1.25, −0.5, 0.25). They become (0.777, 0.378, 0.562). All are positive now, but they add up to 1.717. So divide each by that total:
#
# $$p_k = \frac{\text{expit}(f_k)}{\sum_i \text{expit}(f_i)}$$
#
# $f_k$ is the score of class number $k$, and $p_k$ is its probability. $\sum_i$ means "add up over all the classes $i$". The order of the scores is kept, so the same class wins as before.
#
# ### Exercise: expit_probabilities
#
# Write `expit_probabilities(scores)`, which applies this formula to every customer.
#
# - `scores` is a NumPy array of floats, of shape $(n, K)$: a row per customer and a column per class.
# - The result has the same shape, and each of its rows adds up to 1. Leave `scores` itself unchanged.
#
# For example, `expit_probabilities(np.array([[1.25, -0.5, 0.25]]))` is about `[[0.453, 0.220, 0.327]]`.
#
# You may use SciPy's `expit`, or write it yourself. Regression scores are modest, so you may assume that they lie between −50 and 50, where nothing overflows.
#
# Stuck? Run `hint("expit_probabilities")`, then `hint("expit_probabilities", 2)`.


# %%
def expit_probabilities(scores):
    """Scores (n, K) in; probabilities (n, K) out, each row adding up to 1."""
    ### BEGIN SOLUTION
    squashed = 1 / (1 + np.exp(-scores))
    return squashed / squashed.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %% points=2
check(expit_probabilities)
### BEGIN HIDDEN TESTS
check(expit_probabilities, secret="set by course init")
### END HIDDEN TESTS

# %%
lib.guess(
    "Suppose that the regression is perfect, and scores a customer (1, 0, 0). "
    "What probability does the first class get?",
    "1",
    "About 0.7",
    "Less than 0.5",
)

# %%
with lib.needs("expit_probabilities"):
    print(expit_probabilities(np.array([[1.0, 0.0, 0.0]])))

# %% [markdown]
# Only 0.422. A score of 1 becomes 0.731, but a score of 0, a firm *no*, still becomes 0.5. Keep that in mind for a contest later in the lesson.
#
# ## Put it all together
#
# Your three functions make a whole classifier. Here it is, with three scattered bends, at 50, 70 and 30 dollars. It learns from the 90 customers, and then meets three new ones, who spend 20, 50 and 80 dollars.


# %%
def with_hidden_features(X):
    bends = np.array([[-50, -70, -30], [1, 1, 1]])
    return np.column_stack([X, hidden_features(X, bends)])


with lib.needs("hidden_features", "fit_indicator_regression", "expit_probabilities"):
    weights = fit_indicator_regression(with_hidden_features(X_spend), Y_spend)  # learn
    newcomers = np.array([[1, 20], [1, 50], [1, 80]])
    chances = expit_probabilities(with_hidden_features(newcomers) @ weights)  # predict
    print(pd.DataFrame(chances, index=[20, 50, 80], columns=classes).round(2))

# %% [markdown]
# The highest probability goes to accessories at 20 dollars, apparel at 50 and home at 80. No class is masked.
#
# Those few lines are the heart of nnetsauce's `MultitaskClassifier`, by Thierry Moudiki. Each class's regression is one "task". It differs from ESL's method in three ways:
#
# | | ESL | nnetsauce |
# |---|---|---|
# | Fitted to each indicator | a least-squares line | any **regressor**, that is, any model that predicts a number |
# | Features | yours | yours, plus hidden features and clusters |
# | Probabilities | the scores as they are | expit of each score, over the row's total |
#
# **Clusters** are groups of similar rows, found without looking at their classes. Each group adds a yes/no feature: is this row in it?
#
# The course has a version that needs no installing, `lib.MultitaskClassifier`. It takes the same three steps as your cell above, after scaling the features and adding the clusters. With no hidden features and no clusters, it predicts just as ESL's method does.
#
# ## A good place to stop
#
# You have built the method and finished the exercises. Save the notebook, and take a break. When you come back, run all the cells above this one (in JupyterLab, click here and choose **Run → Run All Above Selected Cell**), and carry on.

# %% [markdown]
# ## Does masking happen in real data?
#
# ESL tries four methods on recordings of 11 English vowels, as in *heed*, *hid* and *head*. Each recording is described by ten measurements of its sound. The models learn from eight speakers, the **training** rows, and are judged on seven others, the **test** rows.
#
# (The data is by Deterding, Niranjan and Robinson, from the UCI Machine Learning Repository, under the CC BY 4.0 licence.)

# %%
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from lib.data.vowel import load_vowels
from lib.figures import methods

# %%
sounds, vowels = load_vowels("train")
new_sounds, new_vowels = load_vowels("test")
len(sounds), len(new_sounds)

# %% [markdown]
# Two of the four methods are new. Both picture each class as a cloud of points, and ask which cloud a new point most likely came from. **LDA** (linear discriminant analysis) gives all the clouds one shape. **QDA** (quadratic) lets each have its own, so it is more flexible.
#
# ESL's "logistic regression" is our softmax regression. To match the book, `C=np.inf` turns off scikit-learn's penalty on large weights, and the last two settings let it train to the very end.

# %%
textbook = {
    "linear regression": lib.MultitaskClassifier(n_hidden_features=0, n_clusters=0),
    "LDA": LinearDiscriminantAnalysis(),
    "QDA": QuadraticDiscriminantAnalysis(),
    "logistic regression": LogisticRegression(C=np.inf, tol=1e-10, max_iter=10_000),
}

# %%
lib.guess("Which will make the fewest errors on the new speakers?", *textbook)


# %%
def count_errors(model):
    model.fit(sounds, vowels)
    return {
        "training": int(np.sum(model.predict(sounds) != vowels)),
        "test": int(np.sum(model.predict(new_sounds) != new_vowels)),
    }


# %%
errors = pd.DataFrame({name: count_errors(model) for name, model in textbook.items()}).T
errors

# %%
methods.vowel_errors(errors / [len(sounds), len(new_sounds)])

# %% [markdown]
# You have just reproduced ESL's Table 4.1. The task is hard: a blind guess among 11 vowels is wrong 91% of the time, and the best method here, logistic regression, 51%. QDA makes only 6 errors on the speakers that it learned from, and 244 on new ones. That is why we judge a model on rows that it hasn't seen.
#
# Linear regression comes last. Is that masking? Every vowel has 48 training rows, so each should be predicted about 48 times. The vowels are numbered, and `np.bincount` counts how often each number turns up.

# %%
times_predicted = np.bincount(textbook["linear regression"].predict(sounds))
times_predicted

# %% [markdown]
# One vowel is predicted 78 times, and another only 10. It hasn't quite vanished, but its neighbours are crowding it out. So bends should help:

# %%
with_bends = count_errors(lib.MultitaskClassifier(n_hidden_features=50, n_clusters=0))
with_bends

# %% [markdown]
# Fifty hidden features cut the test errors from 308 to 259. That wins back most of the gap, though logistic regression, at 237, is still ahead.
#
# ## A perfect score
#
# Now for the whole of nnetsauce's method, on two classic data sets with three classes each: **iris** (150 flowers of three species) and **wine** (178 wines from three kinds of grape).
#
# The model gets five hidden features and two clusters. `"gmm"`, for Gaussian mixture model, finds the clusters by fitting bell-shaped clouds. In the code, `**settings` passes those three choices by name.

# %%
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import accuracy_score, classification_report, log_loss
from sklearn.model_selection import RepeatedStratifiedKFold, train_test_split

# %%
datasets = {"iris": load_iris(return_X_y=True), "wine": load_wine(return_X_y=True)}
settings = {"n_hidden_features": 5, "n_clusters": 2, "type_clust": "gmm"}


def fit_multitask(X, y):
    return lib.MultitaskClassifier(**settings).fit(X, y)


# %% [markdown]
# `train_test_split` shuffles the rows and sets 20% aside for the test; `random_state` picks the shuffle. `y` holds the classes, numbered 0, 1 and 2. Note the order in `classification_report`: true labels first.

# %%
for name, (X, y) in datasets.items():
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
    print(name)
    print(classification_report(y_test, fit_multitask(X_train, y_train).predict(X_test)))

# %% [markdown]
# **Precision** is the share of a class's predictions that were right. **Recall** is the share of its members that were found. The f1-score blends the two, support counts the test rows, and the last two lines average over the classes.
#
# It is 1.00 everywhere! But that is on just 30 flowers and 36 wines, from one shuffle. Let's try many more, which takes a few seconds.

# %%
lib.guess(
    "We try 50 shuffles. How many will give a perfect score?",
    "Nearly all",
    "Half or fewer",
    "None",
)


# %%
def split_accuracy(fit, X, y, shuffle):
    X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=shuffle)
    return accuracy_score(y_test, fit(X_train, y_train).predict(X_test))


def many_shuffles(fit):
    """A table of accuracies, with a row for each shuffle and a column for each data set."""
    table = pd.DataFrame()
    for name, (X, y) in datasets.items():
        table[name] = [split_accuracy(fit, X, y, shuffle) for shuffle in range(50)]
    return table


# %%
accuracies = many_shuffles(fit_multitask)
methods.luck(accuracies)
print("average accuracy:", accuracies.mean().round(3).to_dict())

# %% [markdown]
# Only 22 of the 50 are perfect for iris, and 12 for wine. Our first shuffle, perfect on both, was a lucky one. The honest figures are the averages, 0.97 for iris and 0.967 for wine. Those are very good, but they aren't perfect. When someone shows you a perfect score, ask how many rows and how many splits it rests on.
#
# ## A fair contest
#
# Let's hold a contest on iris, judged in two ways.
#
# - **Accuracy** asks only whether the right class came out on top.
# - **Log loss**, the cross-entropy of lesson 1, asks how much probability the right class got. Lower is better. Being sure and right costs 0, and a blind guess of ⅓ each costs 1.099.
#
# So that no single shuffle decides it, we use **cross-validation**. Deal the flowers into five equal piles, or **folds**, with the same mix of species in each. Test on each fold in turn, after training on the other four. Five such deals give 25 tests.

# %%
from sklearn.preprocessing import StandardScaler, normalize

# %%
flowers, species = datasets["iris"]
dealer = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=0)
folds = list(dealer.split(flowers, species))  # 25 pairs of (training rows, test rows)

# %% [markdown]
# Each contestant learns from `X` and `y`, and gives probabilities for the `new` rows. ESL's method needs a patch, as log loss can't take a negative probability: we raise any score below 0.001 to that, and `normalize` makes each row add up to 1 again. For softmax regression, `StandardScaler` first puts the features on one scale, as nnetsauce does for itself.


# %%
def esl_method(X, y, new):
    model = lib.MultitaskClassifier(n_hidden_features=0, n_clusters=0).fit(X, y)
    return normalize(model.predict_scores(new).clip(min=0.001), norm="l1")


def nnetsauce_method(X, y, new):
    return fit_multitask(X, y).predict_proba(new)


def softmax_regression(X, y, new):
    scaled = StandardScaler().fit(X).transform
    return LogisticRegression().fit(scaled(X), y).predict_proba(scaled(new))


# %%
lib.guess(
    "Will the most accurate method also have the best log loss?",
    "No, it will be far behind",
    "No, but it will be close",
    "Yes",
)

# %% [markdown]
# `forecast` puts one method through all 25 tests, and `judge` marks its probabilities against the true species.

# %%
answers = np.concatenate([species[test] for train, test in folds])  # for all 25 tests, end to end


def forecast(method):
    """The method's probabilities for those same flowers, a row each."""
    return np.vstack(
        [method(flowers[train], species[train], flowers[test]) for train, test in folds]
    )


def judge(P):
    return {"accuracy": accuracy_score(answers, P.argmax(axis=1)), "log loss": log_loss(answers, P)}


# %%
forecasts = {
    "ESL's method": forecast(esl_method),
    "nnetsauce's method": forecast(nnetsauce_method),
    "softmax regression": forecast(softmax_regression),
}
results = pd.DataFrame({name: judge(P) for name, P in forecasts.items()}).T
results.round(3)

# %% [markdown]
# - **ESL's method** is the least accurate, at 0.832. One species lies between the other two, so this is masking again. Even so, its log loss, 0.462, is the second best.
# - **nnetsauce's method** cures that, and is the most accurate, at 0.967. Yet its log loss, 0.890, is not far from a blind guess's 1.099.
# - **Softmax regression** gets 0.956, which is one or two fewer flowers right out of 150. Its log loss, 0.153, is by far the best.
#
# Here is what lies behind those log losses.

# %%
methods.confidence(answers, forecasts["nnetsauce's method"], forecasts["softmax regression"])

# %% [markdown]
# Softmax regression is usually sure, and hesitates over a few flowers. nnetsauce's method says about 0.4 for every flower, easy or hard. Have you seen a number like that before?
#
# ### Written answer: accuracy or probabilities?
#
# Your shop will post a costly catalogue only to customers who are at least 80% likely to prefer its department. Suppose that the models behave on your customers as they did on iris. A colleague says: "Use nnetsauce. It has the best accuracy."
#
# Reply in three or four sentences. What would happen to the mailing, and what in the method causes it? Which model would you use, and when would your colleague be right?
#
# Click the cell below, press **Enter**, and replace its text with your answer. Press **Shift+Enter** when you have finished.

# %% [markdown] written="accuracy_or_probabilities" points=2
# ### BEGIN SOLUTION
# We would post no catalogues, because nnetsauce's probabilities stay below 0.5 even when it picks the right class. Its regressions aim at 1 and 0, which expit turns into 0.731 and 0.5, so even the perfect scores (1, 0, 0) give the winner only 0.422. I would use softmax regression: it is nearly as accurate (0.956 against 0.967), and its log loss (0.153 against 0.890) shows that its probabilities are far more useful. My colleague would be right if we only needed each customer's most likely department, since expit keeps the order of the scores.
#
# **Rubric**
#
# - **The mailing** (1 point): no catalogues go out, because expit flattens the probabilities.
# - **Which model, and when** (1 point): softmax regression for the mailing, with nnetsauce fine when only the top class matters.
# ### END SOLUTION

# %% [markdown]
# ## Optional: the real nnetsauce
#
# Does the package itself behave as our version does? It doesn't come with the course. To install it, which needs the internet, delete the `#` in the next cell and run it. Or skip the installing and read on: we say what it finds.

# %%
# # %pip install --quiet "nnetsauce==0.56.*" six "scikit-learn<1.10"

# %% [markdown]
# Loading nnetsauce switches off Python's warnings and changes how pandas prints numbers, and fitting a model resets NumPy's random numbers. `with lib.keep_settings():` puts those back afterwards.

# %%
try:
    with lib.keep_settings():
        import nnetsauce
except ImportError:
    nnetsauce = None
    print("nnetsauce isn't installed, so the cells below will show nothing. That is fine.")


def fit_nnetsauce(X, y):
    with lib.keep_settings():
        return nnetsauce.MultitaskClassifier(LinearRegression(), **settings).fit(X, y)


# %% [markdown]
# First one shuffle, number 143, with a stopwatch. The package needs its classes numbered from 0, as ours are.

# %%
from time import perf_counter

# %%
if nnetsauce:
    for name, (X, y) in datasets.items():
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=143)
        start = perf_counter()
        model = fit_nnetsauce(X_train, y_train)
        fitted = perf_counter()
        predicted = model.predict(X_test)
        print(
            f"{name}: fit in {fitted - start:.4f} s, predicted in {perf_counter() - fitted:.4f} s"
        )
        print(classification_report(y_test, predicted))

# %% [markdown]
# It scores 1.00 on both, in the blink of an eye. But you know better than to trust one shuffle. Here are all 50, and then the contest.

# %%
if nnetsauce:
    real_accuracies = many_shuffles(fit_nnetsauce)
    print("average accuracy:", real_accuracies.mean().round(3).to_dict())
    real_forecast = forecast(lambda X, y, new: fit_nnetsauce(X, y).predict_proba(new))
    print("in the contest:  ", pd.Series(judge(real_forecast)).round(3).to_dict())

# %% [markdown]
# The package averages 0.978 on iris and 0.965 on wine. In the contest its accuracy is 0.976 and its log loss is 0.889. That is about as accurate as our version, with the same flat probabilities. The one difference is the hidden weights, as SciPy's Sobol sequence isn't quite the same as nnetsauce's. Given nnetsauce's weights, our version gives the same probabilities.
#
# ## Recap
#
# - The average of an indicator is a probability, so **one regression per class** makes a classifier. Its scores add up to 1, but can leave the range from 0 to 1.
# - Straight least-squares lines can **mask** a class that lies between others. Look for a class that is rarely predicted.
# - **Hidden features** let the lines bend, even when nobody has tuned their weights.
# - **nnetsauce** takes any regressor, adds hidden features and clusters, and turns scores into probabilities with expit. It picks classes well, but its probabilities are nearly flat.
# - One split can be lucky, so use many. If a decision rests on a probability, check **log loss** as well as accuracy.
#
# Next, [lesson 7](07_other_classifiers.ipynb) shows other ways to handle many classes, from forests to language models.

# %% [markdown]
# ## Read further
#
# - Hastie, Tibshirani and Friedman, [*The Elements of Statistical Learning*](https://hastie.su.domains/ElemStatLearn/), sections 4.2 to 4.4. Masking and the vowels, at their source. It is free to read, and expects linear algebra.
# - T. Moudiki, [nnetsauce](https://github.com/Techtonique/nnetsauce). The package itself, with its other models and examples.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 6`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **indicator**: A column that is 1 for the examples of one class and 0 for all the others.
# - **least squares**: Choosing the weights that make the sum of the squared errors smallest.
# - **masking**: When regression on indicators never predicts a class, because it lies between two others.
# - **ReLU**: The function that keeps a positive number, and turns a negative one into 0.
# - **hidden feature**: A new feature, made by weighting the old ones, adding them up and applying ReLU.
# - **expit**: The S-shaped function that squeezes any number to between 0 and 1. It is also called the logistic function.
# - **cross-validation**: Splitting the examples into folds, and testing on each in turn after training on the rest.
