# %% [markdown]
# # Lesson 11: Ranking, thresholds and ROC curves
#
# The grocer rings with bad news. The printer has put up its prices, and there is money for only **200 produce booklets**. There are 2,289 households. Who should get one?
#
# So far we have asked, of each household, *which class?* Today we ask, of each class, *which households first?* By the end of this lesson you will be able to:
#
# - spend a fixed budget on the likeliest rows;
# - draw a **ROC curve**, and say in plain words what its **AUC** means;
# - tell when a fine AUC hides a poor result, with **precision and recall**;
# - judge a ranking when there are many classes.
#
# Allow about two hours, in two sittings: we mark a good place to stop.

# %%
import numpy as np
import pandas as pd
from scipy.special import expit

import lib
from autograder import check, hint
from lib.figures import ranking as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.090, not 9.00305732e-02

# %% [markdown]
# ## Form a queue
#
# Here is lesson 10's plain model again. It knows how each household of *The Complete Journey* (published by 84.51°) divided its earlier spending, and predicts the category that it went on to spend most on. Every row of `P` comes from a model that never saw that household.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from lib.data.households import load_households

classes = ["meat", "produce", "drugstore"]
households = load_households()
shares = households[["meat_share", "produce_share", "drugstore_share"]]
y = households["top_category"].to_numpy()
folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)


def held_out(model):
    table = cross_val_predict(model, shares, y, cv=folds, method="predict_proba")
    return pd.DataFrame(table, columns=sorted(classes))[classes].to_numpy()


P = held_out(LogisticRegression())

# %% [markdown]
# For now we care about one class. Its households are the **positives**, and all the others are the **negatives**. The words don't mean good and bad, only "what we are looking for" and "the rest". Python counts `True` as 1, so a sum counts the positives.

# %%
chance_of_produce = P[:, 1]
is_produce = y == "produce"
print(is_produce.sum(), "positives and", (~is_produce).sum(), "negatives")  # ~ means "not"

# %% [markdown]
# The plan is simple. Put the households in a queue, with the likeliest at the front, and hand out booklets until they run out. Such a queue is a **ranking**, and whatever number we sort by is the **score**.
#
# `np.argsort` makes the queue. It gives the *row numbers* that would put an array in order, smallest first, and `[::-1]` turns them round.

# %%
bids = np.array([30, 80, 10, 60])
names = np.array(["Ann", "Ben", "Cat", "Dev"])
highest_first = np.argsort(bids)[::-1]
print(highest_first, names[highest_first])

# %% [markdown]
# ### Exercise: hits_in_top
#
# Write `hits_in_top(scores, positive, budget)`. `scores` is an array of $n$ numbers, and `positive` is an array of $n$ `True` or `False`. Return how many positives there are among the `budget` rows with the highest scores. `budget` is a whole number from 0 to $n$. The check's scores have no ties. Leave the arrays as they were.
#
# For example, `hits_in_top(np.array([0.3, 0.8, 0.1, 0.6]), np.array([True, True, True, False]), 2)` is 1. The two highest scores are 0.8 and 0.6, and only the first belongs to a positive.
#
# Stuck? Run `hint("hits_in_top")` in a new cell, then `hint("hits_in_top", 2)`.


# %%
def hits_in_top(scores, positive, budget):
    """How many of the `budget` highest-scoring rows are positive."""
    ### BEGIN SOLUTION
    queue = np.argsort(scores)[::-1]
    return positive[queue[:budget]].sum()
    ### END SOLUTION


# %% points=2
check(hits_in_top)
### BEGIN HIDDEN TESTS
check(hits_in_top, secret="set by course init")
### END HIDDEN TESTS

# %%
lib.guess(
    "200 households picked at random would hold about 25 of the 291. How many will our 200 hold?",
    "About 50",
    "About 110",
    "About 190",
)

# %% [markdown]
# ### Play
#
# This slider sets the budget, and *your* function counts the hits. Its picture is known as a *gains curve*.
#
# 1. How many hits do the 200 booklets get? Does twice the budget get twice as many?
# 2. How many booklets does it take to reach half of the 291? And nine in ten of them?

# %%
with lib.needs("hits_in_top"):
    figures.play_with_budget(hits_in_top, chance_of_produce, is_produce)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. They get 110, over four times what luck would. But 400 booklets get only 177, because the best prospects have already been served.
# 2. About 300 booklets reach half. Nine in ten takes about 1,600. Some produce households looked just like the others in their earlier spending, and they are scattered all down the queue.
#
# </details>

# %% [markdown]
# Lesson 10 took great care that 70% should mean 70%. Let's be vandals, and divide every probability by ten.

# %%
lib.guess("How many hits will the 200 booklets get now?", "11", "About 25", "110")

# %%
with lib.needs("hits_in_top"):
    print("divided by ten:", hits_in_top(chance_of_produce / 10, is_produce, 200))
    print("as logarithms: ", hits_in_top(np.log(chance_of_produce), is_produce, 200))

# %% [markdown]
# Nobody has changed places, so the same people get the booklets. **In a ranking only the order matters.** A score needn't be a probability at all, and these logarithms are all below zero.
#
# ## Slide a threshold
#
# Next year's budget will be different. Can we judge the queue itself, whatever the budget? Let's work it out on nine made-up households, of which four are positive.
#
# | Score | 0.9 | 0.8 | 0.7 | 0.5 | 0.5 | 0.4 | 0.3 | 0.2 | 0.1 |
# |---|---|---|---|---|---|---|---|---|---|
# | Produce? | **yes** | no | **yes** | **yes** | no | no | **yes** | no | no |

# %%
nine_scores = np.array([0.9, 0.8, 0.7, 0.5, 0.5, 0.4, 0.3, 0.2, 0.1])
nine_positive = np.array([True, False, True, True, False, False, True, False, False])

# %% [markdown]
# Pick a **threshold**, and send a booklet to everyone whose score is *at least* that. With a threshold of 0.7 we send three. Two go to positives, and one is a false alarm. We turn each count into a share of its own kind:
#
# $$\text{true positive rate} = \frac{\text{positives picked}}{\text{all positives}} \qquad \text{false positive rate} = \frac{\text{negatives picked}}{\text{all negatives}}$$
#
# The **true positive rate** is lesson 5's recall under another name. Here it is 2/4. The **false positive rate** is the share of the negatives that we bother for nothing, here 1/5. We want the first high and the second low.
#
# In NumPy, a mask of `True` and `False` picks out the entries that you want.

# %%
picked = nine_scores >= 0.7
print("of the positives:", picked[nine_positive])
print("of the negatives:", picked[~nine_positive])

# %% [markdown]
# ### Play
#
# Work out both rates for a threshold of 0.5 on paper. Then set the slider to 1, lower it a stop at a time, and watch the dot on the right.
#
# 1. Which way does the dot move when the threshold passes a positive? And a negative?
# 2. What happens at 0.5, and why?
# 3. What path would a perfect ranking take?

# %%
figures.play_with_threshold(nine_scores, nine_positive)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. A positive moves it up, by 1/4. A negative moves it to the right, by 1/5.
# 2. It does both at once, and lands on a false positive rate of 0.4 and a true positive rate of 0.75. Two households are tied, and no threshold can take one without the other.
# 3. It would meet all the positives first. So it would go straight up to the top left corner, and only then across.
#
# </details>

# %% [markdown]
# The whole path is the **ROC curve**. The letters stand for "receiver operating characteristic", a name left over from the radar engineers who had to tell aircraft from noise. It shows every bargain that this ranking offers: so many found, for so many false alarms.
#
# ### Exercise: roc_points
#
# Write `roc_points(scores, positive)`, for the same kinds of array as before. From here on, the scores come in any order and **may have ties**, and there is always at least one positive and one negative.
#
# Return a table, as an array or a list of rows. Each row is `[false positive rate, true positive rate]`.
#
# - The first row is `[0, 0]`, for picking nobody.
# - Then comes one row for each *different* score, from the highest to the lowest, with that score as the threshold.
#
# `np.unique(scores)` gives the different scores, from lowest to highest. Don't round, change the arrays, or use scikit-learn's metrics.
#
# For example, `roc_points(nine_scores, nine_positive)` has nine rows: the start, and eight different scores. The first five are `[0, 0]`, `[0, 0.25]`, `[0.2, 0.25]`, `[0.2, 0.5]` and `[0.4, 0.75]`, and the last is `[1, 1]`.
#
# Stuck? Run `hint("roc_points")`, then `hint("roc_points", 2)`.


# %%
def roc_points(scores, positive):
    """Rows of [false positive rate, true positive rate], from [0, 0] as the threshold falls."""
    ### BEGIN SOLUTION
    points = [[0, 0]]
    for threshold in np.unique(scores)[::-1]:
        picked = scores >= threshold
        false_rate = picked[~positive].mean()
        true_rate = picked[positive].mean()
        points.append([false_rate, true_rate])
    return np.array(points)
    ### END SOLUTION


# %% points=4
check(roc_points)
### BEGIN HIDDEN TESTS
check(roc_points, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Now for all 2,289 households. Beside our model we put a queue made by rolling dice.

# %%
by_dice = np.random.RandomState(0).rand(len(y))

# %%
with lib.needs("roc_points"):
    figures.model_and_dice(
        roc_points(chance_of_produce, is_produce), roc_points(by_dice, is_produce)
    )

# %% [markdown]
# The dice pick positives and negatives at the same rate, so they wander up the diagonal. That is a ROC curve's baseline. The better the ranking, the further its curve bulges towards the top left.
#
# ## One number for the whole queue
#
# Put the curve aside for a moment, and play a game. I pick one produce household and one other, both at random. The model wins if it gave the produce household the higher score. How often does it win?
#
# Our nine households make 4 × 5 = 20 such pairs, so we can play them all. A tie counts as half a win, as if we had tossed a coin.
#
# | The positive with score | against the negatives 0.8, 0.5, 0.4, 0.2, 0.1 | Wins |
# |---|---|---|
# | 0.9 | beats all five | 5 |
# | 0.7 | loses to 0.8, and beats four | 4 |
# | 0.5 | loses to 0.8, ties with 0.5, and beats three | 3.5 |
# | 0.3 | beats two | 2 |
#
# That is 14.5 wins in 20 games, or 0.725. This number is the **AUC**, and you will soon see what the letters stand for.
#
# $$\text{AUC} = \frac{\text{wins} + \tfrac{1}{2} \, \text{ties}}{\text{positives} \times \text{negatives}}$$
#
# A perfect ranking scores 1, and dice score about 0.5.
#
# ### Exercise: auc
#
# Write `auc(scores, positive)`. It returns the chance that a random positive has a higher score than a random negative, with a tie counting half. The arrays are as for `roc_points`. Don't round, change them, or use scikit-learn's metrics.
#
# Two loops will do, but the grocer has over half a million pairs. It is much quicker to loop over the positives alone, and let NumPy compare each with all the negatives at once.
#
# For example, `auc(nine_scores, nine_positive)` is 0.725.
#
# Stuck? Run `hint("auc")`, then `hint("auc", 2)`.


# %%
def auc(scores, positive):
    """The chance that a random positive outscores a random negative. A tie counts half."""
    ### BEGIN SOLUTION
    positives, negatives = scores[positive], scores[~positive]
    wins = 0
    for score in positives:
        wins += np.sum(score > negatives) + 0.5 * np.sum(score == negatives)
    return wins / (len(positives) * len(negatives))
    ### END SOLUTION


# %% points=3
check(auc)
### BEGIN HIDDEN TESTS
check(auc, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# You now have two functions that seem to have little in common. One slides a threshold, and the other counts pairs. Let's measure the area under your curve, which `np.trapezoid` does from its points, and print it beside your count.

# %%
with lib.needs("roc_points", "auc"):
    across, up = np.transpose(roc_points(chance_of_produce, is_produce))
    print(f"the area under your curve: {np.trapezoid(up, across):.6f}")
    print(f"your share of pairs won:   {auc(chance_of_produce, is_produce):.6f}")

# %% [markdown]
# The same, to the last digit! AUC stands for **area under the curve**. To see why they agree, give each of our 20 pairs a tile, with a row for each positive and a column for each negative. Then lay your curve on top.

# %%
with lib.needs("roc_points"):
    figures.pairs(nine_scores, nine_positive, roc_points(nine_scores, nine_positive))

# %% [markdown]
# The curve climbs a row when it meets a positive. The negatives still to come are the ones that this positive beats, and they are the tiles to its right, under the curve. The tie is cut in half by the slanting step. So measuring the area *is* counting the wins.
#
# **This is a good place to stop for today.** When you come back, choose **Run → Run All Cells** (in Colab, **Runtime → Run all**), and carry on from here.
#
# ## A curve for each class
#
# A ROC curve knows only yes and no, and we have three classes. So let each take a turn as the positive, with its own column of `P` as the score. This is lesson 7's **one-vs-rest**, used for judging instead of training.
#
# In lesson 10, this model sent each household its likeliest booklet. It found 76% of the meat households, 67% of the drugstore ones, and only 27% of produce.

# %%
lib.guess("Which class will have the highest AUC?", *classes)

# %%
Y = y[:, None] == np.array(classes)  # one-hot: a column of True and False for each class

# %%
with lib.needs("roc_points", "auc"):
    figures.each_class(roc_points, auc, P, Y, classes)

# %% [markdown]
# Produce, with 0.820, against 0.787 for meat and 0.772 for drugstore. The class with the worst recall is ranked best!
#
# The model knew all along which households lean towards produce. But produce is rare, so its probability seldom comes top of a row. Only 137 households got that booklet, which is like stopping near the foot of the curve. **The trouble was the threshold, and not the ranking.**
#
# That casts a new light on lesson 10's class weights, which lifted produce's recall from 0.27 to 0.69. Did they make a better queue? While we are asking, let's try the store manager's way too: no model, just sort by the share spent on produce so far.

# %%
rivals = {
    "plain model": chance_of_produce,
    "class weights": held_out(LogisticRegression(class_weight="balanced"))[:, 1],
    "produce share so far": shares["produce_share"].to_numpy(),
}

# %%
with lib.needs("auc"):
    for name, rival in rivals.items():
        print(f"{name:21} {auc(rival, is_produce):.3f}")

# %% [markdown]
# The weights leave the AUC at 0.821. They only slid us along much the same curve. And the manager's rule does as well as either model, as it did in lesson 8. For a better queue we would need better features.
#
# ## When the positives are rare
#
# An AUC of 0.82 sounds like "82% right". But the grocer doesn't post booklets to pairs. The grocer asks, "Of the booklets that I send, how many reach the right people?" That is lesson 5's **precision**, and for our 200 it was 110 / 200 = 0.55.
#
# Precision changes as we go down the queue, so we need a way to sum it up. Visit each positive in turn, and set the threshold at its score. Here are the nine households again.
#
# | The positive with score | Rows with at least that score | Positives among them | Precision |
# |---|---|---|---|
# | 0.9 | 1 | 1 | 1 |
# | 0.7 | 3 | 2 | 0.667 |
# | 0.5 | 5 | 3 | 0.6 |
# | 0.3 | 7 | 4 | 0.571 |
#
# The average of the last column, 0.710, is the **average precision**. It is high only if the positives stand at the front with few negatives among them.
#
# ### Exercise: average_precision
#
# Write `average_precision(scores, positive)`, with arrays as for `auc`. For each positive row, find the share of positives among all the rows whose score is *at least* as high as its own. Return the average of those shares. Two positives with the same score each get their turn. Don't round, change the arrays, or use scikit-learn's metrics.
#
# For example, `average_precision(nine_scores, nine_positive)` is 0.710.
#
# Stuck? Run `hint("average_precision")`, then `hint("average_precision", 2)`.


# %%
def average_precision(scores, positive):
    """The precision with each positive's score as the threshold, averaged over the positives."""
    ### BEGIN SOLUTION
    precisions = []
    for threshold in scores[positive]:
        picked = scores >= threshold
        precisions.append(positive[picked].mean())
    return np.mean(precisions)
    ### END SOLUTION


# %% points=3
check(average_precision)
### BEGIN HIDDEN TESTS
check(average_precision, secret="set by course init")
### END HIDDEN TESTS

# %%
with lib.needs("average_precision"):
    print(f"our model:     {average_precision(chance_of_produce, is_produce):.3f}")
    print(f"everyone tied: {average_precision(np.zeros(len(y)), is_produce):.3f}")

# %% [markdown]
# Our model gets 0.445. Mind the baseline, which is not 0.5 this time. A score that knows nothing gets the positives' share of the rows, here 0.127.
#
# Now suppose that the grocer moves to a town with the same 291 produce households, but **ten times as many others**. We can imitate that by counting every negative ten times. The model and its scores stay as they are.

# %%
lib.guess(
    "What happens to the two measures?",
    "Both stay the same",
    "Only the AUC falls",
    "Only the average precision falls",
    "Both fall",
)

# %% [markdown]
# ### Play
#
# On the right is a **precision-recall curve**. It follows the same falling threshold as the ROC curve, and average precision is the area under it. It starts at 0, because the very first household in the queue happens to be a false alarm. The two numbers come from *your* functions.
#
# 1. Slide to 10. Which curve moves?
# 2. The dot marks a threshold of 0.3, which is about where our 200 booklets ran out. Follow its precision. Why does it fall, if the false positive rate doesn't rise?

# %%
with lib.needs("auc", "average_precision"):
    figures.play_with_rarity(auc, average_precision, chance_of_produce, is_produce)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. Only the right-hand one. The AUC stays at 0.820, and the average precision falls from 0.445 to 0.083.
# 2. That threshold picks 110 positives, and 4.6% of the negatives. At first that means 92 false alarms. With ten times the negatives it is still 4.6%, but now it means 920, and the precision drops from 0.54 to 0.11.
#
# </details>

# %% [markdown]
# **A small share of a huge crowd is a lot of people.** Neither measure is lying. AUC says how well the scores tell the two kinds apart, however many there are of each. Precision says what it will be like to use them, in this town. When you hunt for something rare, such as fraud or a disease, always ask for both.
#
# ### Written answer: a sales pitch
#
# A vendor writes to the grocer: "Only 1 household in 70 will ever buy a luxury hamper, but our model finds them with an AUC of 0.82. So if you post catalogues to its top 200, about 82% will go to buyers."
#
# Advise the grocer in four to six sentences, with numbers from this lesson. What does an AUC of 0.82 really mean? Why might far fewer than 82% of the catalogues reach a buyer? What figure should the grocer ask for, and what should it be compared with?
#
# Click the cell below, press **Enter**, and replace its text with your answer. Press **Shift+Enter** when you have finished.

# %% [markdown] written="sales_pitch" points=3
# ### BEGIN SOLUTION
# An AUC of 0.82 means that if you pick one buyer and one non-buyer at random, the buyer has the higher score 82% of the time. It doesn't say what share of your catalogues will reach buyers, which is the precision. With 69 non-buyers for every buyer, even a small share of them near the top of the list can swamp the buyers. Our own model has an AUC of 0.82, and when we made its positives about that rare, the precision at our threshold fell from 0.54 to 0.11 while the AUC didn't move. Ask how many of the top 200 were buyers, among households that the model never trained on and where buyers are as rare as they are for you. Compare that with the 3 or so that a random 200 would hold, and with a simple rule such as picking your biggest spenders.
#
# **Rubric**
#
# - **What AUC means** (1 point): the chance that a buyer outscores a non-buyer, or the quality of the order over all thresholds; not the share of picks that are right.
# - **Why rarity matters** (1 point): the many negatives lower the precision and leave the AUC alone, backed by a number from the lesson.
# - **What to ask for** (1 point): the hits or precision in the top 200 (or a precision-recall curve), beside a baseline such as random picks or a simple rule.
# ### END SOLUTION

# %% [markdown]
# ## One number for all the classes
#
# We have three AUCs, and a report has room for one. There are two usual ways to get it.
#
# - The **macro average** is the plain average of the three. Every class has one vote.
# - The **micro average** pours all three columns into one long queue of 2,289 × 3 entries, and takes the AUC of that. An entry is positive if it is its household's true class.
#
# scikit-learn's `roc_auc_score` does both. (It has the rest of today's work too, as `roc_curve` and `average_precision_score`. They all take the truth first.) To have a baseline, we also score a lazy model that gives every household the same three probabilities: the classes' shares.

# %%
lib.guess("The lazy model's macro AUC is 0.5. What is its micro AUC?", "Lower", "0.5", "Higher")

# %%
from sklearn.metrics import roc_auc_score

P_lazy = np.tile(Y.mean(axis=0), (len(Y), 1))  # the same row, 2,289 times
for average in ["macro", "micro"]:
    ours, lazy = roc_auc_score(Y, P, average=average), roc_auc_score(Y, P_lazy, average=average)
    print(f"{average}: our model {ours:.3f}, the lazy model {lazy:.3f}")

# %% [markdown]
# Our micro average, 0.827, is higher than that of any single class. And the lazy model gets 0.665 without telling any two households apart! In the long queue, meat entries are compared with produce entries, so it earns wins just by knowing that meat is commoner. If the rare classes matter to you, report the macro average, here 0.793, or better still all three.
#
# ## Ranking the classes
#
# We have been sorting each *column* of `P`. You can sort each *row* too. A shop's page has room for several suggestions, and a phone's keyboard offers three next words. They succeed if the right one is anywhere among them.
#
# The share of rows whose true class is among their $k$ likeliest is the **top-k accuracy**. With $k = 1$ it is plain accuracy.
#
# ### Exercise: top_k_accuracy
#
# Write `top_k_accuracy(P, Y, k)`. `P` holds $(n, K)$ probabilities, with no ties within a row. `Y` holds the one-hot labels, as zeros and ones. The small `k` is a whole number from 1 to the number of classes. Return the share of the rows whose true class has one of that row's `k` highest probabilities. Don't round, change the arrays, or use scikit-learn's metrics.
#
# For example, the true classes here come second and third in their rows:
#
# ```python
# top_k_accuracy(
#     np.array([[0.5, 0.2, 0.3], [0.1, 0.6, 0.3]]), np.array([[0, 0, 1], [1, 0, 0]]), 2
# )
# ```
#
# So the result is 0.5. With a `k` of 1 it would be 0, and with 3 it would be 1.
#
# Stuck? Run `hint("top_k_accuracy")`, then `hint("top_k_accuracy", 2)`.


# %%
def top_k_accuracy(P, Y, k):
    """The share of rows whose true class is among their k likeliest."""
    ### BEGIN SOLUTION
    likeliest_first = np.argsort(-P, axis=1)
    found = 0
    for row, ranked in enumerate(likeliest_first):
        truth = Y[row].argmax()
        if truth in ranked[:k]:
            found += 1
    return found / len(P)
    ### END SOLUTION


# %% points=3
check(top_k_accuracy)
### BEGIN HIDDEN TESTS
check(top_k_accuracy, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# What if the grocer could send every household two booklets?

# %%
with lib.needs("top_k_accuracy"):
    one_hot = Y.astype(int)
    for k in [1, 2, 3]:
        ours, lazy = top_k_accuracy(P, one_hot, k), top_k_accuracy(P_lazy, one_hot, k)
        print(f"top {k}: our model {ours:.3f}, the lazy model {lazy:.3f}")

# %% [markdown]
# Two booklets reach 0.913. That looks splendid, until you see that sending meat and drugstore to everyone reaches 0.873. A bigger $k$ flatters every model, so it needs its own baseline. Top-k accuracy earns its keep when there are hundreds of classes, and $k$ is the number that fit on the screen.
#
# ## Stretch: more than one right answer
#
# This part is optional, and carries no points.
#
# All through the course, each row has had exactly one class. But a message can be about billing *and* delivery, and a film can be a comedy *and* a romance. That is **multilabel classification**. A row of $Y$ may now hold several ones, or none.
#
# Let's give lesson 9's handwritten digits three tags. An 8 has all three, and a 1 has none.

# %%
from lib.data.digits import all_digits

tags = {"even": [0, 2, 4, 6, 8], "5 or more": [5, 6, 7, 8, 9], "has a loop": [0, 6, 8, 9]}
pixels, which_digit = all_digits()
digit = which_digit.argmax(axis=1)
X_digits = np.column_stack([np.ones(len(pixels)), pixels])
Y_tags = np.column_stack([np.isin(digit, having) for having in tags.values()]).astype(int)
Y_tags[[8, 1, 7]]  # these rows are an 8, a 1 and a 7

# %% [markdown]
# Softmax can't say that. It shares out a total of 1, so it could never be sure of two tags at once. Instead, let each score answer a yes/no question of its own, through lesson 6's **expit**, which squeezes any number to between 0 and 1:
#
# $$P = \text{expit}(XW) \qquad \text{where} \qquad \text{expit}(z) = \frac{1}{1 + e^{-z}}$$
#
# Each tag pays its own loss: $-\ln p$ if the row has it, and $-\ln(1 - p)$ if not. Add those up over the tags, average over the rows, and a small miracle happens. The slopes are $\frac{1}{n} X^\top (P - Y)$, just as in lesson 2.
#
# ### Exercise: train_multilabel
#
# Write `train_multilabel(X, Y, learning_rate, steps)`. `X` is $(n, d)$, and `Y` is $(n, K)$ zeros and ones. Start from zero weights, take `steps` steps of gradient descent on all the rows, and return the $(d, K)$ weights. SciPy's `expit` is already imported. Don't use a ready-made classifier, and leave `X` and `Y` as they were.
#
# For example, `train_multilabel(np.array([[1]]), np.array([[1, 1, 0]]), 1, 2)` starts with every probability at 0.5. Its first step takes `W` to `[[0.5, 0.5, -0.5]]`, and it returns `[[0.878, 0.878, -0.878]]`.
#
# Stuck? Run `hint("train_multilabel")`, then `hint("train_multilabel", 2)`.


# %%
def train_multilabel(X, Y, learning_rate, steps):
    """The (d, K) weights of K yes/no outputs, trained by gradient descent from zero."""
    ### BEGIN SOLUTION
    W = np.zeros((X.shape[1], Y.shape[1]))
    for _ in range(steps):
        P = expit(X @ W)
        W = W - learning_rate * X.T @ (P - Y) / len(X)
    return W
    ### END SOLUTION


# %% points=0
check(train_multilabel)
### BEGIN HIDDEN TESTS
check(train_multilabel, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# We train on every second picture (`[::2]`), and average the probabilities that the others (`[1::2]`) are given.

# %%
with lib.needs("train_multilabel"):
    P_tags = expit(X_digits[1::2] @ train_multilabel(X_digits[::2], Y_tags[::2], 1, 500))
    figures.tags(P_tags, digit[1::2], tags)
    print("each tag's AUC:", roc_auc_score(Y_tags[1::2], P_tags, average=None))

# %% [markdown]
# A 6 can now be even, large and loopy all at once, and a 1 can be none of them. Each tag has its own queue and its own threshold, so everything in this lesson carries over unchanged.
#
# ## Recap
#
# - With a fixed budget, **rank** the rows and take the top. Only the order of the scores matters.
# - A **ROC curve** shows the true and false positive rates at every **threshold**. Poor recall may mean a poor threshold, and not a poor ranking.
# - The **AUC** is the area under that curve, and also the chance that a positive outscores a negative. Guessing gets 0.5.
# - AUC takes no notice of how rare the positives are. **Precision** does, so report **average precision** too, beside the positives' share.
# - With many classes, draw one curve for each against the rest. A **micro average** and **top-k accuracy** both flatter, so give them baselines.
#
# Softmax regression can only draw straight borders. In [lesson 12](12_hidden_layer.ipynb), the last, it learns to bend them.

# %% [markdown]
# ## Read further
#
# - Tom Fawcett, [An introduction to ROC analysis](https://doi.org/10.1016/j.patrec.2005.10.010) (2006). The classic guide, with ties, costs and many classes.
# - Saito and Rehmsmeier, [The Precision-Recall Plot Is More Informative than the ROC Plot When Evaluating Binary Classifiers on Imbalanced Datasets](https://doi.org/10.1371/journal.pone.0118432) (2015). The case that our second town made, at length.
# - scikit-learn's example of [multiclass ROC curves](https://scikit-learn.org/stable/auto_examples/model_selection/plot_roc.html). Code for drawing them, with both kinds of average.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 11`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **ranking**: Examples put in order of a score, with the likeliest first.
# - **threshold**: The lowest score that still counts as a yes.
# - **true positive rate**: The share of the positives that are picked. It is another name for recall.
# - **false positive rate**: The share of the negatives that are picked by mistake.
# - **ROC curve**: A picture of the true positive rate against the false positive rate, at every threshold.
# - **AUC**: The area under the ROC curve. It is the chance that a random positive outscores a random negative.
# - **precision-recall curve**: A picture of precision against recall, at every threshold.
# - **average precision**: The precision at each positive's score, averaged over the positives.
# - **macro average**: A measure worked out for each class, and then averaged over the classes.
# - **micro average**: A measure worked out once, with all the classes' entries pooled.
# - **top-k accuracy**: The share of examples whose true class is among their k likeliest.
# - **multilabel classification**: Choosing any number of labels for each example, with a yes or no for each.
