# %% [markdown]
# # Lesson 10: Rare classes, costs and honest probabilities
#
# The grocer from lesson 8 is pleased with our model. The manager of the produce aisle is not. "Two booklets in three are right, you say. So why do hardly any of *my* customers get theirs?"
#
# She has a point, and the obvious fix has a hidden price. By the end of this lesson you will be able to:
#
# - score a model so that a **rare class** counts;
# - make the decision that **costs** least, which isn't always the likeliest class;
# - test whether "70% sure" means 70%, and mend it when it doesn't;
# - build a model that survives a **messy table** of your own.
#
# Allow about two hours, in two sittings: we mark a good place to stop.

# %%
import numpy as np
import pandas as pd
from scipy.special import log_softmax, softmax

import lib
from autograder import check, hint
from lib.figures import decisions as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.090, not 9.00305732e-02

# %% [markdown]
# ## The class that gets forgotten
#
# Here again are the 2,289 households of *The Complete Journey*, published by 84.51°. Each gets one booklet of coupons, and its label is the category that it went on to spend most on. Our features are its three shares of earlier spending.

# %%
from lib.data.households import load_households, load_messy_households

classes = ["meat", "produce", "drugstore"]
households = load_households()
shares = households[["meat_share", "produce_share", "drugstore_share"]]
y = households["top_category"].to_numpy()
households["top_category"].value_counts()

# %% [markdown]
# Produce has 291 of them, or 12.7%.
#
# Today we want the model's probabilities, and not just its picks. `held_out` gets them by cross-validation, so that every row comes from a model that never saw that household. scikit-learn puts its columns in alphabetical order, and the last line puts them back in ours.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, f1_score, log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict

folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)


def held_out(model):
    table = cross_val_predict(model, shares, y, cv=folds, method="predict_proba")
    return pd.DataFrame(table, columns=sorted(classes))[classes].to_numpy()


# %%
P_plain = held_out(LogisticRegression())
by_plain = np.array(classes)[P_plain.argmax(axis=1)]  # the likeliest class of each row
print(f"accuracy: {np.mean(by_plain == y):.3f}")

# %%
lib.guess(
    "What share of the produce households does the model find?",
    "About a quarter",
    "About half",
    "About two in three",
)

# %%
counts_plain = confusion_matrix(y, by_plain, labels=classes)
figures.recalls(counts_plain, classes)

# %% [markdown]
# The share of a class that gets found is its **recall**: the diagonal entry, over its row's total. For produce it is 0.268.
#
# Accuracy hides this, because it gives every *household* one vote, and produce has few voters. Take the extreme: a shop where 18 customers buy apparel, one buys home and one accessories. Say "apparel" every time, and you score 0.9. But your three recalls are 1, 0 and 0.
#
# So give every *class* one vote, and average the recalls. That is the **balanced accuracy**, here 1/3. With $K$ classes, always naming the same one scores $1/K$, however common it is.
#
# ### Exercise: balanced_accuracy
#
# Write `balanced_accuracy(counts)`. It takes a $(K, K)$ confusion matrix as an array, with a row for each true class and a column for each predicted one. It returns one number, the average of the $K$ recalls. Every class has at least one example. Don't round, change `counts`, or use scikit-learn's metrics.
#
# For example, lesson 5's ten messages had the recalls 1/2, 2/3 and 5/5. So `balanced_accuracy(np.array([[1, 0, 1], [0, 2, 1], [0, 0, 5]]))` is 0.722, where the accuracy was 0.8.
#
# Stuck? Run `hint("balanced_accuracy")` in a new cell, then `hint("balanced_accuracy", 2)`.


# %%
def balanced_accuracy(counts):
    """The average recall of a (K, K) confusion matrix, whose rows are the true classes."""
    ### BEGIN SOLUTION
    return np.mean(counts.diagonal() / counts.sum(axis=1))
    ### END SOLUTION


# %% points=2
check(balanced_accuracy)
### BEGIN HIDDEN TESTS
check(balanced_accuracy, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Recall ignores false alarms. If those matter too, average each class's **F1** instead: lesson 5's blend of recall and precision, which is high only if both are. That average is called **macro F1**.
#
# ## The obvious fix
#
# Training gives every household one vote too. We can change that. With `class_weight="balanced"`, scikit-learn multiplies each household's loss by a weight that makes the three classes count equally. One produce household then weighs as much as 3.6 meat households.

# %%
P_weighted = held_out(LogisticRegression(class_weight="balanced"))
by_weighted = np.array(classes)[P_weighted.argmax(axis=1)]
counts_weighted = confusion_matrix(y, by_weighted, labels=classes)
figures.recalls(counts_weighted, classes)

# %% [markdown]
# Produce's recall leaps from 0.268 to 0.691, and the other two give up a little. Let's fill in the whole report card. **Log loss** is the cross-entropy, which judges the probabilities, and is the one score here where lower is better.


# %%
def report_card(P):
    picks = np.array(classes)[P.argmax(axis=1)]
    return {
        "accuracy": np.mean(picks == y),
        "balanced accuracy": balanced_accuracy(confusion_matrix(y, picks, labels=classes)),
        "macro F1": f1_score(y, picks, average="macro"),
        "log loss": log_loss([classes.index(label) for label in y], P),
    }


# %%
with lib.needs("balanced_accuracy"):
    cards = pd.DataFrame({"plain": report_card(P_plain), "weighted": report_card(P_weighted)})
    print(cards.round(3))

# %% [markdown]
# A little accuracy has bought a lot of balanced accuracy: from 0.565 to 0.644. But the log loss has gone from 0.794 to 0.875. What happened to the probabilities?
#
# Here is a way to see. If ten households each have a 0.3 chance of produce, you expect three produce households. So adding up a column of probabilities gives a forecast of that class's size, which is just what the produce manager needs for her orders.

# %%
lib.guess(
    "There are really 291 produce households. How many does the weighted model expect?",
    "About 290",
    "About 400",
    "Over 600",
)

# %%
forecasts = {"plain": P_plain.sum(axis=0), "weighted": P_weighted.sum(axis=0)}
pd.DataFrame(forecasts | {"really": counts_plain.sum(axis=1)}, index=classes).round().astype(int)

# %% [markdown]
# 622! That is a lot of wilted lettuce. The weights didn't teach the model anything new about produce. They told it that produce is as common as meat, and it believed us.
#
# We have tangled up two questions: *what is likely?* and *what should we do about it?* A weather forecaster who wants you to take an umbrella shouldn't say 90% when she means 30%. She should say 30%, and you should take it anyway, because getting soaked is worse than carrying it.
#
# ## Write down what each mistake costs
#
# So keep the plain model's probabilities, and ask the grocer what a wrong booklet costs. Suppose that we are told this. (The amounts are made up.)
#
# - A produce household that misses its booklet may drift off to the greengrocer. That costs 5 dollars.
# - A produce booklet sent to anyone else costs 3, as fresh stock is ordered for it and spoils.
# - Mixing up meat and drugstore costs 2.
#
# That makes a **cost matrix**. It is laid out like a confusion matrix, with a row for the truth and a column for what we send.

# %%
dollars = np.array([[0, 3, 2], [5, 0, 5], [2, 3, 0]])
pd.DataFrame(dollars, [f"truly {name}" for name in classes], [f"send {name}" for name in classes])

# %%
lib.guess("The model says 50% meat, 40% produce, 10% drugstore. Which booklet is best?", *classes)

# %% [markdown]
# Imagine sending the meat booklet to many such households. Half of the time it costs nothing, 40% of the time it costs 5, and 10% of the time 2. The average is its **expected cost**: go down the booklet's column, multiply each cost by its probability, and add up.

# %%
print(f"send meat:      {0.5 * 0 + 0.4 * 5 + 0.1 * 2:.2f}")
print(f"send produce:   {0.5 * 3 + 0.4 * 0 + 0.1 * 3:.2f}")
print(f"send drugstore: {0.5 * 2 + 0.4 * 5 + 0.1 * 0:.2f}")

# %% [markdown]
# Meat is likeliest, but produce is cheapest. And we got there without bending any probability.
#
# ### Exercise: cheapest_class
#
# Write `cheapest_class(P, costs, classes)`. `P` is an $(n, K)$ array of probabilities. `costs` is a $(K, K)$ array, with a row for each true class and a column for each choice. Both follow the order of the list `classes`. Return a list or array of $n$ labels: for each row of `P`, the class with the lowest expected cost. In a tie, any of the cheapest will do.
#
# For example, `cheapest_class(np.array([[0.5, 0.4, 0.1], [0.7, 0.1, 0.2]]), dollars, classes)` gives `["produce", "meat"]`.
#
# Stuck? Run `hint("cheapest_class")`, then `hint("cheapest_class", 2)`.


# %%
def cheapest_class(P, costs, classes):
    """For each row of P, the label with the lowest expected cost."""
    ### BEGIN SOLUTION
    expected_costs = P @ costs
    return [classes[position] for position in expected_costs.argmin(axis=1)]
    ### END SOLUTION


# %% points=3
check(cheapest_class)
### BEGIN HIDDEN TESTS
check(cheapest_class, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Now we can judge in the grocer's own units. Multiply each count in the confusion matrix by its cost, and add up the bill.


# %%
def bill(sent):
    return int(np.sum(confusion_matrix(y, sent, labels=classes) * dollars))


# %%
with lib.needs("cheapest_class"):
    policies = {
        "plain model, likeliest class": by_plain,
        "weighted model, likeliest class": by_weighted,
        "plain model, cheapest class": cheapest_class(P_plain, dollars, classes),
        "weighted model, cheapest class": cheapest_class(P_weighted, dollars, classes),
    }
    figures.bills({name: bill(sent) for name, sent in policies.items()})

# %% [markdown]
# Honest probabilities with the real costs give the lowest bill. At these prices the class weights save nothing, for all their balanced accuracy. And doing both is worst of all, because it favours produce twice.
#
# ### Play
#
# The 5 dollars was somebody's estimate. This slider changes it, and asks *your* `cheapest_class` again. Nothing is retrained.
#
# 1. Lower the cost to 1. Does anyone still get the produce booklet? Why?
# 2. Raise it until produce's recall is about 0.69, like the weighted model's. What cost does that take?
# 3. Go on to 40. What happens to the balanced accuracy?

# %%
with lib.needs("cheapest_class", "balanced_accuracy"):
    figures.play_with_costs(cheapest_class, balanced_accuracy, P_plain, y, dollars, classes)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. A few do. For them produce is so likely that even a cheap mistake isn't worth risking.
# 2. About 12 dollars. So the class weights were a cost matrix all along, but one that nobody had chosen or even seen.
# 3. It falls again. Nine in ten produce households are found, but only by sending that booklet to most of the others too. If a miss really cost 40 dollars, that would be the right thing to do.
#
# </details>
#
# ## Does 70% mean 70%?
#
# Expected costs are only as good as the probabilities in them. How can we test a probability? One household proves nothing, as unlikely things do happen. But gather all the households that were given about 0.7, and about 70% of them should turn out to be produce. A model that passes this test at every level is **calibrated**.
#
# Try it on six made-up households. We cut the range from 0 to 1 into four equal **bins**, and sort the households into them.
#
# | Bin | Chances given | Was it produce? | How many | Average chance | Share that was |
# |---|---|---|---|---|---|
# | 0 up to 0.25 | 0.1, 0.2 | no, yes | 2 | 0.15 | 0.5 |
# | 0.25 up to 0.5 | | | | | |
# | 0.5 up to 0.75 | | | | | |
# | 0.75 to 1 | 0.75, 0.8, 0.85, 1 | yes, no, yes, yes | 4 | 0.85 | 0.75 |
#
# In a calibrated model the last two columns agree, once the bins hold enough households for luck to even out.
#
# One tool will help. A comparison gives a `True` or `False` for each entry, and such a **mask** picks entries out of any array of the same length. `&` means "and", and needs the brackets.

# %%
ages = np.array([25, 41, 38, 67])
spent = np.array([10, 20, 60, 5])
middle_aged = (ages >= 30) & (ages < 60)
print(middle_aged, spent[middle_aged])

# %% [markdown]
# ### Exercise: calibration_table
#
# Write `calibration_table(chances, happened, bins)`. `chances` is an array of $n$ probabilities of some event, and `happened` is an array of $n$ `True` or `False`. Cut the range from 0 to 1 into `bins` bins of equal width.
#
# Return a table, as an array or a list of rows, with a row for each bin from lowest to highest. A row holds three numbers: how many chances fell in the bin, their average, and the share of those events that happened.
#
# - A chance exactly on a border goes in the bin *above* it, except that 1 goes in the last bin.
# - An empty bin gets no row.
# - Don't round, or use scikit-learn's `calibration_curve`.
#
# For example, the six households are:
#
# ```python
# calibration_table(
#     np.array([0.1, 0.2, 0.75, 0.8, 0.85, 1]),
#     np.array([False, True, True, False, True, True]),
#     4,
# )
# ```
#
# The result has the rows `[2, 0.15, 0.5]` and `[4, 0.85, 0.75]`.
#
# Stuck? Run `hint("calibration_table")`, then `hint("calibration_table", 2)`.


# %%
def calibration_table(chances, happened, bins):
    """A row for each bin that isn't empty: [how many, average chance, share that happened]."""
    ### BEGIN SOLUTION
    rows = []
    for number in range(bins):
        low, high = number / bins, (number + 1) / bins
        inside = chances >= low
        if number < bins - 1:  # the last bin has no upper border, so it takes in 1
            inside = inside & (chances < high)
        if inside.any():
            said = chances[inside].mean()
            seen = happened[inside].mean()
            rows.append([inside.sum(), said, seen])
    return np.array(rows)
    ### END SOLUTION


# %% points=4
check(calibration_table)
### BEGIN HIDDEN TESTS
check(calibration_table, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Plot the last two columns against each other, and you have a **reliability diagram**. Here is each model's chance of produce, which is column 1 of its probabilities.

# %%
with lib.needs("calibration_table"):
    tables = {
        "plain": calibration_table(P_plain[:, 1], y == "produce", 5),
        "weighted": calibration_table(P_weighted[:, 1], y == "produce", 5),
    }
    figures.reliability(tables)

# %% [markdown]
# A calibrated model follows the diagonal. The weighted model is below it all the way: when it says about 0.5, the truth is 0.29.
#
# The plain model is much closer, but it isn't perfect. The 27 households that it is surest about were given 0.88, and only half of them were produce. Always read the counts beside the dots: that is a real flaw, but it touches about one household in a hundred.
#
# ### Calibrated, and useless
#
# Didn't the plain model prove its worth earlier, by forecasting exactly 291 produce households? Let's give the same test to a model whose features are nothing but dice rolls.

# %%
noise = np.random.RandomState(0).rand(len(y), 3)
P_noise = cross_val_predict(LogisticRegression(), noise, y, cv=folds, method="predict_proba")
by_noise = P_noise[:, sorted(classes).index("produce")]
print(f"It expects {by_noise.sum():.0f} produce households.")
print(f"Its chances run from {by_noise.min():.2f} to {by_noise.max():.2f}.")
print(f"Its log loss is {log_loss(y, P_noise):.3f}.")

# %% [markdown]
# It forecasts 291 too! It tells everyone "about 13%", and about 13% of them are produce, so it is calibrated. Yet it can't tell one household from another, like a forecaster who gives the year's average every morning. **A model can be calibrated and useless.** A wrong total shows that something is amiss, but a right one proves little. Log loss asks for both honesty and knowledge, and there the plain model's 0.794 is well ahead of this one's 0.986.
#
# ### Written answer: which model goes to the grocer?
#
# A colleague writes: "The weighted model has the better balanced accuracy, 0.644 against 0.565, so let's use it for everything: to choose the booklets, and to tell the produce manager how many customers to expect."
#
# Reply in four to six sentences, with numbers from this lesson. What would go wrong with the forecast, and why? How would you choose the booklets? And what would you do if the grocer later decided that a missed produce household costs 10 dollars?
#
# Click the cell below, press **Enter**, and replace its text with your answer. Press **Shift+Enter** when you have finished.

# %% [markdown] written="weights_or_costs" points=3
# ### BEGIN SOLUTION
# The weighted model would tell her to expect 622 produce households when there are 291, because the weights train it as if produce were as common as the other classes. The plain model expects 291 and is much better calibrated, so the forecast should come from that one. For the booklets I would also use the plain probabilities, and send each household the booklet with the lowest expected cost. Balanced accuracy isn't what the grocer pays for: at the grocer's prices this costs 2,169 dollars, against 2,295 for the weighted model's picks. If a miss came to cost 10 dollars, I would change that row of the cost matrix and choose again. More households would get the produce booklet, with no retraining and no change to the forecast.
#
# **Rubric**
#
# - **The forecast** (1 point): the weights inflate produce's probabilities, shown by 622 against 291, the reliability diagram or the log loss.
# - **The booklets** (1 point): the plain probabilities with the lowest expected cost, backed by the bills.
# - **A change of price** (1 point): change the cost matrix and choose again; the model and its probabilities stay as they are.
# ### END SOLUTION

# %% [markdown]
# **This is a good place to stop for today.** When you come back, choose **Run → Run All Cells** (in Colab, **Runtime → Run all**), and carry on from here.
#
# ## Mending probabilities
#
# Lesson 6 left us with a puzzle. The multitask classifier picked the right iris nearly every time, yet it never gave any flower as much as 0.5. Let's get its held-out probabilities again: five folds, dealt five times, so that each of the 150 flowers is predicted five times.

# %%
from sklearn.datasets import load_iris
from sklearn.model_selection import RepeatedStratifiedKFold

flowers, species = load_iris(return_X_y=True)
dealer = RepeatedStratifiedKFold(n_splits=5, n_repeats=5, random_state=0)
deals = list(dealer.split(flowers, species))  # 25 pairs of (training rows, test rows)
tested = np.concatenate([test for train, test in deals])  # which flower each row is about
Y_iris = np.identity(3)[species[tested]]  # one-hot


def iris_probabilities(model):
    parts = []
    for train, test in deals:
        parts.append(model.fit(flowers[train], species[train]).predict_proba(flowers[test]))
    return np.vstack(parts)


# %%
P_flat = iris_probabilities(lib.MultitaskClassifier(type_clust="gmm"))
print(P_flat[[0, 15, 25]])
print(f"log loss: {log_loss(Y_iris, P_flat):.3f}")

# %% [markdown]
# This model knows the answers, and only mumbles them. We need a volume knob, and lesson 7 had one: the **temperature**, $T$. The logs of a row's probabilities will do as its scores. Divide them by $T$, and apply softmax again:
#
# $$\text{new probabilities} = \text{softmax}\left(\frac{\ln P}{T}\right)$$

# %%
for T in [2, 1, 0.5, 0.1]:
    print(f"T = {T:3}:", softmax(np.log([0.42, 0.30, 0.28]) / T))

# %% [markdown]
# At 1 nothing changes. Above 1 the model gets humbler, and below 1 bolder.

# %%
lib.guess(
    "We will pick the temperature with the best log loss. What will that do to the accuracy?",
    "Raise it",
    "Nothing at all",
    "Lower it",
)

# %% [markdown]
# ### Exercise: fit_temperature
#
# Write `fit_temperature(P, Y, temperatures)`. `P` holds $(n, K)$ probabilities, all above 0, and `Y` the one-hot labels. For each number in the list `temperatures`, work out the new probabilities' log loss: the average of $-\ln p$, where $p$ is the new probability of the true class. Return `best, losses`: the temperature with the lowest loss, and a list of all the losses, in the order of `temperatures`.
#
# A very low temperature makes some probabilities underflow to 0, and your losses must still come out right. You met the cure in lesson 9, and SciPy's `log_softmax(scores, axis=1)` is already imported.
#
# For example, here is a model that says 0.6 and is right four times in five.
#
# ```python
# fit_temperature(
#     np.array([[0.6, 0.4]] * 5), np.array([[1, 0]] * 4 + [[0, 1]]), [1, 0.3, 0.001]
# )
# ```
#
# The losses are `[0.592, 0.500, 81.093]`, so the best is 0.3, which turns 0.6 into about 0.8.
#
# Stuck? Run `hint("fit_temperature")`, then `hint("fit_temperature", 2)`.


# %%
def fit_temperature(P, Y, temperatures):
    """(the temperature with the lowest log loss, every temperature's log loss)."""
    ### BEGIN SOLUTION
    scores = np.log(P)
    losses = []
    for temperature in temperatures:
        logs = log_softmax(scores / temperature, axis=1)
        of_true_class = (logs * Y).sum(axis=1)
        losses.append(-of_true_class.mean())
    return temperatures[np.argmin(losses)], losses
    ### END SOLUTION


# %% points=3
check(fit_temperature)
### BEGIN HIDDEN TESTS
check(fit_temperature, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Fit a temperature on **held-out** predictions. On its own training rows a model is right too often, so we would turn it up too far. And as $T$ is one more thing that we choose, it needs its own exam. So we fit it on the even-numbered flowers, and judge it on the odd ones.

# %%
even, odd = tested % 2 == 0, tested % 2 == 1
dial = [0.01, 0.02, 0.03, 0.04, 0.05, 0.07, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 2]

# %%
with lib.needs("fit_temperature"):
    T_best, dial_losses = fit_temperature(P_flat[even], Y_iris[even], dial)
    figures.temperatures(dial, dial_losses, T_best)

# %% [markdown]
# Too warm, and the model mumbles. Too cold, and it shouts its few mistakes. Now for the exam, with softmax regression, lesson 6's winner on log loss, given the same treatment.

# %%
from sklearn.metrics import accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

P_softmax = iris_probabilities(make_pipeline(StandardScaler(), LogisticRegression()))

# %%
with lib.needs("fit_temperature"):
    exam = {}
    for name, P_iris in {"multitask": P_flat, "softmax regression": P_softmax}.items():
        for T in [1, fit_temperature(P_iris[even], Y_iris[even], dial)[0]]:
            mended = softmax(np.log(P_iris[odd]) / T, axis=1)
            right = accuracy_score(species[tested][odd], mended.argmax(axis=1))
            exam[f"{name}, T = {T}"] = right, log_loss(Y_iris[odd], mended)
    print(pd.DataFrame(exam, index=["accuracy", "log loss"]).T.round(3))

# %% [markdown]
# That one number takes the multitask model's log loss from 0.893 to 0.075, well past the 0.157 of the softmax regression that beat it in lesson 6. But that model was a little timid too, because of its penalty, and its own temperature brings it nearly level.
#
# The accuracy hasn't moved, and it can't: dividing a row's scores by a positive number keeps their order. For the same reason, a temperature can't undo the class weights, which tilt every row towards one class.
#
# ### Mending, ready-made
#
# scikit-learn's `CalibratedClassifierCV` wraps any classifier. It makes held-out predictions by cross-validation, and learns a correction from them. Its usual `method="sigmoid"` fits an S-shaped curve for each class, which can shift a class as well as sharpen it. So it *can* undo the class weights.

# %%
from sklearn.calibration import CalibratedClassifierCV

P_mended = held_out(CalibratedClassifierCV(LogisticRegression(class_weight="balanced")))
print(f"It expects {P_mended[:, 1].sum():.0f} produce households.")
print(f"Its log loss is {log_loss([classes.index(label) for label in y], P_mended):.3f}.")

# %% [markdown]
# The forecast comes down from 622 to 320, and the log loss from 0.875 to 0.790. That is nearly back to where the plain model began, so here it was a long way round. Reach for it when a model ranks well but its probabilities are off, as a forest's often are. (From version 1.8, `method="temperature"` does what you have just written.)
#
# ## Your own table
#
# Every table in this course has come to you clean. Yours won't. So we have spoilt a copy of the households, in the ways that real exports are spoilt.

# %%
messy = load_messy_households()
messy.head(4)

# %% [markdown]
# `NaN` marks a blank cell. Before you model any table, spend a minute on these three facts about each column.

# %%
pd.DataFrame(
    {"kind": messy.dtypes, "blanks": messy.isna().sum(), "different values": messy.nunique()}
)

# %% [markdown]
# Two columns have a different value in every row. And there are four labels and four first purchases, where we expected three.

# %%
print(messy["top_category"].value_counts().to_dict())
print(messy["first_purchase"].value_counts().to_dict())

# %% [markdown]
# | Trouble | What it does | The cure |
# |---|---|---|
# | **Blank numbers** | Softmax regression stops with an error. | `SimpleImputer(strategy="median")` fills each with its column's middle value. |
# | **Blank words** | Nothing bad. | `OneHotEncoder` treats "blank" as one more word. |
# | **A word seen only once** | Whenever that row is held out, the encoder has never met the word, and stops. | `OneHotEncoder(handle_unknown="ignore")` gives it all zeros. |
# | **An id, name or e-mail address** | It says nothing true about a new customer, and it can leak. | Leave it out. |
# | **A very rare class** | Two rows can't be shared among five folds, let alone learned from. | Merge it into a similar class, or set it aside and say so. |
#
# The last is a decision about the labels, so we make it first. We set aside any class with fewer than five rows, which here means the two "flowers" households.

# %%
usable = messy.groupby("top_category").filter(lambda rows: len(rows) >= 5)
X_messy, y_messy = usable.drop(columns="top_category"), usable["top_category"]

# %% [markdown]
# The other cures belong *inside* the pipeline. Then a median is learned from the training rows alone, and next month's rows get just the same treatment.
#
# You know `make_column_transformer` from lesson 8. It takes pairs of *(what to do, a list of columns)*, and drops the columns that you don't name. "What to do" can itself be a small `make_pipeline` of several steps. To sort the columns, you can ask each one two questions. Does it hold numbers? And, blanks aside, is every value different?

# %%
from pandas.api.types import is_numeric_dtype
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

for column in ["orders", "first_purchase", "email"]:
    print(column, is_numeric_dtype(X_messy[column]), X_messy[column].dropna().is_unique)

# %% [markdown]
# ### Exercise: table_model
#
# Write `table_model(X, id_column)`. It looks at the columns of the DataFrame `X`, and returns an **untrained** pipeline that ends in `LogisticRegression`. The pipeline will be given tables with those same columns. It must:
#
# - leave out the column named `id_column`, and any column of words in which, blanks aside, no value repeats;
# - use every other column, with the numbers scaled and the words one-hot encoded;
# - cope with blanks in any column, and with words that it has never seen.
#
# The check brings a table of its own, with other column names and a very rare class, so don't type any names in. Leave `X` as it is.
#
# For example, `table_model(X_messy, "household_id")` should use `first_purchase` as words and seven columns as numbers. It should take no notice of `household_id` or `email`.
#
# That is all that the check asks. Tables at work have two more surprises, and we will come to those afterwards.
#
# Stuck? Run `hint("table_model")`, then `hint("table_model", 2)`.


# %%
def table_model(X, id_column):
    """An untrained softmax regression for tables like X, which copes with blanks and new words."""

    ### BEGIN SOLUTION
    def as_text(table):
        return table.astype("string").fillna("")

    def as_days(table):
        dates = table.apply(pd.to_datetime, format="ISO8601", errors="coerce", utc=True)
        return (dates - pd.Timestamp("2000-01-01", tz="UTC")) / pd.Timedelta(days=1)

    numbers, dates, words = [], [], []
    for name in X.columns.drop(id_column):
        values = X[name].dropna()
        if is_numeric_dtype(X[name]):
            numbers.append(name)
        elif values.astype(str).str.match(r"\d{4}-\d\d-\d\d").all():
            dates.append(name)
        elif not values.is_unique:
            words.append(name)
    for_numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    for_dates = make_pipeline(FunctionTransformer(as_days), for_numbers)
    for_words = make_pipeline(FunctionTransformer(as_text), OneHotEncoder(handle_unknown="ignore"))
    prepare = make_column_transformer(
        (for_numbers, numbers), (for_dates, dates), (for_words, words)
    )
    return make_pipeline(prepare, LogisticRegression())
    ### END SOLUTION


# %% points=5
check(table_model)
### BEGIN HIDDEN TESTS
check(table_model, secret="set by course init")
### END HIDDEN TESTS

# %%
with lib.needs("table_model"):
    by_table = cross_val_predict(table_model(X_messy, "household_id"), X_messy, y_messy, cv=folds)
    lib.verdict(y_messy, by_table, classes).show()

# %% [markdown]
# About 0.66, much as on the clean table. Did leaving out the id really matter? Let's smuggle a copy of it back in.

# %%
lib.guess(
    "With the id as a feature, the accuracy will be…", "A little lower", "The same", "Far higher"
)

# %%
with lib.needs("table_model"):
    smuggled = X_messy.assign(number=X_messy["household_id"])
    by_id = cross_val_predict(table_model(smuggled, "household_id"), smuggled, y_messy, cv=folds)
    print(f"accuracy: {np.mean(by_id == y_messy):.2f}")

# %% [markdown]
# That is wonderful, so look for a leak. We sorted the table by label before numbering its rows, just as someone might when they paste three lists together. The model has learned that low numbers mean drugstore, which will be no help with anyone new.
#
# ### Before you take it to work
#
# Two more troubles are waiting in real tables. Each is cured by a small function, which `FunctionTransformer(your_function)` turns into a step for the front of a pipeline. Adding them is optional, and the worked solution has both.
#
# | Trouble | What it does | The cure |
# |---|---|---|
# | **Dates** | They aren't numbers, so each day is taken for a word, and gets a column of its own. | Give them a third list. Read them with `pd.to_datetime`, subtract a fixed day, and divide by `pd.Timedelta(days=1)`. Then treat them as numbers. |
# | **Another kind of blank** | After `.convert_dtypes()`, and from some databases, a blank is `pd.NA`. The encoder stops at that, and at a mix of words and numbers. | `table.astype("string").fillna("")` makes every entry plain text. |
#
# A date is easy to recognise if it is written like 2017-07-01. But 01/07/2017 is January in one country and July in another, so convert such a column yourself first, with `pd.to_datetime` and its `dayfirst` setting.
#
# ## Stretch: a shortlist that is right nine times in ten
#
# This part is optional, and carries no points.
#
# Sometimes you needn't name just one class. A doctor, or a person sorting messages, can use a **shortlist**: short when the case is clear, and longer when it isn't. We would like the shortest lists that still hold the truth nine times in ten.
#
# List every class whose probability reaches some **bar**. But how high a bar? Take 19 held-out households, and sort the probabilities that their *true* classes were given:
#
# > 0.05, **0.12**, 0.20, 0.26, 0.31, … and 14 higher ones.
#
# Now a 20th household arrives. It is just like the others, so it is equally likely to land in any of the 20 places in that order. Only two of those places are below 0.12. So with the bar at 0.12, its true class misses the list 2 times in 20.
#
# We never assumed that the model is good, or even calibrated! We only assumed that new households are like the held-out ones. The method is called **split conformal prediction**.
#
# ### Exercise: prediction_sets
#
# Write `prediction_sets(P_held, Y_held, P_new, one_in)`. `P_held` and the one-hot `Y_held` are $(n, K)$ arrays for the held-out rows, and `P_new` is $(m, K)$. The lists may miss the truth one time in `one_in`, which is a whole number such as 10.
#
# Let `k = (n + 1) // one_in`, where `//` divides and rounds down. The bar is the `k`-th smallest of the probabilities that the held-out rows' true classes were given. If `k` is 0, there are too few rows to promise anything, so list every class. Return an $(m, K)$ array that is `True` where a probability in `P_new` is **at least** the bar.
#
# With the 19 households above and `one_in=10`, `k` is 2 and the bar is 0.12. For a smaller example, take three held-out rows, all of the first class.
#
# ```python
# prediction_sets(
#     np.array([[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]]), np.array([[1, 0]] * 3),
#     np.array([[0.6, 0.4]]), 2,
# )
# ```
#
# Here `k` is 2 and the bar is 0.6, so the result is `[[True, False]]`.
#
# Stuck? Run `hint("prediction_sets")`, then `hint("prediction_sets", 2)`.


# %%
def prediction_sets(P_held, Y_held, P_new, one_in):
    """An (m, K) array of True and False: which classes are on each new row's shortlist."""
    ### BEGIN SOLUTION
    given_to_truth = (P_held * Y_held).sum(axis=1)
    k = (len(P_held) + 1) // one_in
    if k < 1:
        return np.full(P_new.shape, True)
    return P_new >= np.sort(given_to_truth)[k - 1]
    ### END SOLUTION


# %% points=0
check(prediction_sets)
### BEGIN HIDDEN TESTS
check(prediction_sets, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# We set the bar with every second household (`[::2]`), and try it on the others (`[1::2]`).

# %%
with lib.needs("prediction_sets"):
    Y_households = y[:, None] == np.array(classes)  # one-hot
    shortlists = prediction_sets(P_plain[::2], Y_households[::2], P_plain[1::2], 10)
    figures.shortlists(shortlists, Y_households[1::2], classes)

# %% [markdown]
# Close to nine in ten, as promised. Most lists need two classes, which is an honest picture of how much we know.
#
# But look at the right-hand side. The promise is about households on average, and the rare class has been short-changed once again. Can you see the cure? Give each class a bar of its own, set from that class's held-out rows alone.
#
# ## Recap
#
# - Accuracy can hide a **rare class**. Look at each class's recall, and at **balanced accuracy** or **macro F1**.
# - **Class weights** change the decisions by bending the probabilities.
# - It is better to keep the probabilities honest, write down the **costs**, and choose the class with the lowest **expected cost**.
# - A **reliability diagram** shows whether probabilities are **calibrated**. A **temperature**, fitted on held-out predictions, mends a model that is too timid or too bold. But a model can be calibrated and still know nothing.
# - Put the cleaning inside the pipeline, and leave the ids out.
#
# Today the size of a probability mattered. In [lesson 11](11_ranking.ipynb) the grocer runs short of booklets, and only the order will.

# %% [markdown]
# ## Read further
#
# - scikit-learn's guide to [probability calibration](https://scikit-learn.org/stable/modules/calibration.html). Reliability diagrams for several kinds of model, and ways to mend them.
# - Guo, Pleiss, Sun and Weinberger, [On Calibration of Modern Neural Networks](https://arxiv.org/abs/1706.04599) (2017). Large networks are often too bold, and one temperature goes a long way.
# - Angelopoulos and Bates, [A Gentle Introduction to Conformal Prediction and Distribution-Free Uncertainty Quantification](https://arxiv.org/abs/2107.07511) (2021). Where the stretch problem leads.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 10`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **balanced accuracy**: The average of the classes' recalls, so that a rare class counts as much as a common one.
# - **macro F1**: The average over the classes of F1, which is high only if both precision and recall are.
# - **cost matrix**: A table of what each prediction costs for each true class.
# - **expected cost**: The costs of a choice, each weighted by the probability of its true class and added up.
# - **calibrated**: Said of probabilities that come true as often as they claim.
# - **reliability diagram**: A picture of how often things happened, against how likely the model said they were.
# - **temperature**: A number that divides the scores before softmax. Below 1 it sharpens the probabilities, and above 1 it flattens them.
# - **split conformal prediction**: Using held-out examples to make shortlists of classes that hold the truth a chosen share of the time.
