# %% [markdown]
# # Lesson 3: The training loop
#
# One step downhill makes a model a little better. What happens if we just keep stepping?
#
# That is all that **training** is. By the end of this lesson you will be able to:
#
# - write the loop that trains a classifier from nothing, and use it to **predict**;
# - read a **loss curve**, and tell when the learning rate is too small or too large;
# - explain why features need **scaling**;
# - show that your few lines give the same answers as a professional library.
#
# Allow about 50 minutes. Press **Shift+Enter** to run each cell, from top to bottom.

# %%
import numpy as np

import lib
from autograder import check, hint
from lib.figures import training as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.090, not 9.00305732e-02

# %% [markdown]
# ## Real data
#
# Our shop's four made-up customers have little more to teach, so today we visit a wine merchant. A laboratory measured 178 Italian wines, each made from one of three kinds of grape. Can we tell the grape from the measurements? The three grapes are our classes.
#
# The data comes with the machine-learning library scikit-learn. (It is the Wine data set of M. Forina and colleagues, from the UCI Machine Learning Repository.)

# %%
from sklearn.datasets import load_wine

# %% [markdown]
# There are 13 measurements. We keep two, so that we can draw them: **alcohol**, and an amino acid called **proline**. In `[:, [0, 12]]`, the colon means "every row" and the list picks the columns. Then `[:3]` shows the first three rows.

# %%
wine = load_wine()
measured = wine.data[:, [0, 12]]
measured[:3]

# %% [markdown]
# A row, or **example**, is now one wine instead of one customer. The grapes come numbered 0, 1 and 2, and we will call them A, B and C. Here is the label of every 30th wine.

# %%
classes = ["grape A", "grape B", "grape C"]
labels = [classes[number] for number in wine.target]
labels[::30]

# %%
figures.wines(measured, labels)

# %% [markdown]
# No simple rule will get every wine right from these two features, because B and C overlap. That is normal for real data.
#
# ## Getting the tables ready
#
# Training needs two tables, $Y$ and $X$. As before, $n$ counts the rows, $d$ the features and $K$ the classes.
#
# **The labels $Y$** are one-hot rows: 1 in the true class's column, and 0 in the others. You built that in lesson 1, and here we borrow scikit-learn's version.

# %%
from sklearn.preprocessing import label_binarize

# %%
Y = label_binarize(labels, classes=classes)
Y[::30]

# %% [markdown]
# **The features $X$** need two things done to them. First, alcohol is about 13, while proline runs past 1,000. We put them on the same footing by **scaling**: from each column, take away its average, and divide by its **standard deviation**, which is the typical distance from that average. (`axis=0` means "down each column".)

# %%
scaled = (measured - measured.mean(axis=0)) / measured.std(axis=0)
scaled[:3]

# %% [markdown]
# Now 0 means "average" and 1 means "one typical distance above average", in either column. You will soon see what goes wrong without this.
#
# Second, think of a perfectly average wine, with features (0, 0). A score is features times weights, so all its scores would be 0, whatever the weights. The model could never learn which grape is likeliest there.
#
# So we add a feature that is always 1. Its weights give each class a head start, called the **intercept**. `np.column_stack` sets columns side by side.

# %%
ones = np.ones(len(scaled))
X = np.column_stack([ones, scaled])
X[:3]

# %% [markdown]
# ## Before the first step
#
# The weights $W$ have a row for each of our $d = 3$ features and a column for each of the $K = 3$ classes. We know nothing yet, so they all start at zero.

# %%
lib.guess(
    "With every weight at zero, what probabilities does the model give a wine?",
    "0 for every grape",
    "1/3 for every grape",
    "It depends on the wine",
)

# %% [markdown]
# Call that table of zeros `blank`. Then `X @ blank` multiplies features by weights to give each wine's scores. SciPy's `softmax` turns them into probabilities, along each row (`axis=1`).

# %%
from scipy.special import rel_entr, softmax

# %%
blank = np.zeros((3, 3))
blind = softmax(X @ blank, axis=1)
blind[:3]

# %% [markdown]
# Equal scores give equal shares: a blind guess.
#
# How wrong is that? A wine's loss is $-\ln p$, where $p$ is the probability given to its true class and $\ln$ is the natural logarithm. We borrow this from SciPy too. `rel_entr(Y, P)`, short for "relative entropy", returns a table with each wine's loss in its true class's column, and zeros elsewhere. The order matters: labels first.

# %%
rel_entr(Y, blind)[::30]

# %% [markdown]
# Each wine costs $\ln 3 \approx 1.10$. The model's loss $L$ is the average over the wines: the `.sum()` of the whole table, divided by $n$. So training starts at 1.10, and should go down from there.
#
# ## The loop
#
# Here is the whole recipe. Start with $W$ all zeros, and then repeat these four lines:
#
# | | Do this | In symbols |
# |---|---|---|
# | 1 | **Predict** with the current weights. | $P = \text{softmax}(XW)$ |
# | 2 | **Measure** the loss, and note it down. | $L$ = the average of $-\ln p$ |
# | 3 | **Find the slopes**: feature × gap, averaged over the rows. | $G = \frac{1}{n} X^\top (P - Y)$ |
# | 4 | **Step** against the slopes. | $W \leftarrow W - \eta G$ |
#
# $G$ is the gradient from lesson 2, with one slope for each weight, and $P - Y$ is the gap: predicted minus true. $X^\top$ is `X.T`, the table with its columns turned into rows. Two tables side by side mean matrix multiplication, `@`. The Greek letter $\eta$ ("eta") is the learning rate, and the arrow means "becomes".
#
# Each step changes $W$, which changes $P$, which changes the slopes. So all four lines belong *inside* the loop.
#
# ### Exercise: train
#
# Write `train(X, Y, learning_rate, steps)`. `X` is an array of shape $(n, d)$, and `Y` one of shape $(n, K)$. Start from zero weights and take `steps` steps, using every row each time. Return the pair `W, losses`: the final $(d, K)$ weights, and a list with one loss for each step.
#
# It should work for any data, so read the sizes from the tables: `n, d = X.shape` and `K = Y.shape[1]`. Any column of ones is already in `X`. Do use `softmax` and `rel_entr`, but no ready-made classifier. Leave `X` and `Y` as they were, and don't round.
#
# For example, `train(np.array([[3, 1]]), np.array([[0, 1, 0]]), 0.3, 1)` takes one step on the shop's customer alone. The weights get the rows `[-0.3, 0.6, -0.3]` and `[-0.1, 0.2, -0.1]`, and the losses are `[1.099]`, the loss before that step. (The check also accepts the loss after each step.)
#
# Replace `raise NotImplementedError()` with your code and run the cell, then the `check` under it. Stuck? Run `hint("train")` in a new cell, then `hint("train", 2)`.


# %%
def train(X, Y, learning_rate, steps):
    """Gradient descent from zero weights. Return the (d, K) weights and each step's loss."""
    ### BEGIN SOLUTION
    n, d = X.shape
    K = Y.shape[1]
    W = np.zeros((d, K))
    losses = []
    for _ in range(steps):
        P = softmax(X @ W, axis=1)
        losses.append(rel_entr(Y, P).sum() / n)
        slopes = X.T @ (P - Y) / n
        W = W - learning_rate * slopes
    return W, losses
    ### END SOLUTION


# %% points=6
check(train)
### BEGIN HIDDEN TESTS
check(train, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Let it loose on the wines, for 100 steps at a learning rate of 1. A plot of the loss at each step is called a **loss curve**.

# %%
with lib.needs("train"):
    W, losses = train(X, Y, 1, 100)
    figures.loss_curve(losses)

# %% [markdown]
# This is the shape to hope for: a quick fall from 1.10, and then a level stretch, here at about 0.39. Near the bottom the slopes are small, so the steps shrink by themselves. The loss won't reach 0, since the grapes overlap.
#
# What has the model learned? Let's colour each spot on our plot by the grape that scores highest there. These patches are the **decision regions**.

# %%
with lib.needs("train"):
    figures.regions_as_it_learns(train, X, Y)

# %% [markdown]
# The very first step gets the rough layout, and the later ones adjust it. The borders are always straight lines, which is why this is called a **linear** model.
#
# ## From scores to an answer
#
# The merchant doesn't want three numbers. She wants the name of a grape, so we pick the class with the highest score. Softmax keeps the scores in order, so we can skip it here.
#
# `.max` gives the highest *value*. Its cousin `.argmax` gives the *position* of that value, counting from 0.

# %%
sales = np.array([[10, 70, 20], [90, 30, 40]])
print(sales.max(axis=1))
print(sales.argmax(axis=1))

# %% [markdown]
# The first row's best is 70, at position 1. The second row's is 90, at position 0. Note that the positions come as an array, while a plain list such as `classes` can look up only one position at a time.
#
# ### Exercise: predict
#
# Write `predict(X, W, classes)`. It takes an $(n, d)$ array of features, a $(d, K)$ array of weights and a list of the $K$ classes, in the order of the columns of `W`. Return the $n$ predicted labels, as a list or an array. They should be the labels themselves, not their positions. Leave the arguments as they were.
#
# For example, these two rows have the scores `[2, 1, 0]` and `[0, 1, 5]`, so the result is `["apparel", "accessories"]`:
#
# ```python
# departments = ["apparel", "home", "accessories"]
# predict(np.array([[1, 0], [0, 1]]), np.array([[2, 1, 0], [0, 1, 5]]), departments)
# ```
#
# Stuck? Run `hint("predict")`, then `hint("predict", 2)`.


# %%
def predict(X, W, classes):
    """For each row of X, the class with the highest score."""
    ### BEGIN SOLUTION
    scores = X @ W
    return [classes[position] for position in scores.argmax(axis=1)]
    ### END SOLUTION


# %% points=2
check(predict)
### BEGIN HIDDEN TESTS
check(predict, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# The share of predictions that are right is called the **accuracy**.

# %%
with lib.needs("train", "predict"):
    W, losses = train(X, Y, 1, 100)
    predicted = predict(X, W, classes)
    right = sum(guess == label for guess, label in zip(predicted, labels))
    print(f"{right} of {len(labels)} right: an accuracy of {right / len(labels):.0%}")

# %% [markdown]
# You should get 148 of 178, or 83%. Always answering with the commonest grape, B, would get 71 right, or 40%. So the model has really learned something.
#
# One caution: we have marked it on the very wines that it studied, which flatters it. Lesson 4 shows how to set a fair exam.
#
# ## Choosing the learning rate
#
# We used a learning rate of 1. Would bigger steps get us there sooner?

# %%
lib.guess(
    "What will the loss do with a learning rate of 30?",
    "Reach the same low value, much sooner",
    "Reach an even lower value",
    "Jump up and down",
)

# %%
with lib.needs("train"):
    figures.compare_rates(train, X, Y, [0.01, 1, 30])

# %% [markdown]
# Picture walking down into a valley in thick fog. With tiny steps you go the right way, but night falls before you arrive. With giant leaps you sail over the bottom and land on the far side, perhaps higher than you began.
#
# | If the loss curve | the learning rate is | so |
# |---|---|---|
# | is still falling steadily at the end | too small | raise it, or take more steps |
# | falls and then levels off | about right | keep it |
# | jumps about or climbs | too large | lower it |
#
# ### Play
#
# These sliders drive *your* `train`. Guess what each move will do, and then try it.
#
# 1. With 100 steps, what is the largest learning rate here whose curve falls all the way?
# 2. Set the learning rate to 0.01. Do 300 steps make up for it?
# 3. Set it to 100, and move the number of steps. Do the regions ever settle?

# %%
with lib.needs("train"):
    figures.play_with_training(train, X, Y)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. It is 3. At 10 the curve already zigzags.
# 2. No. The loss is still about 0.62, which a learning rate of 1 beats within five steps.
# 3. No. Every step overshoots, so the borders keep swinging about.
#
# </details>
#
# ## Why we scaled the features
#
# Let's skip the scaling, and train on alcohol and proline just as they were measured.

# %%
unscaled = np.column_stack([ones, measured])
unscaled[:3]

# %%
lib.guess(
    "A learning rate of 1 worked well before. How small must it be now, for the loss to fall?",
    "About 0.1",
    "About 0.001",
    "About 0.000001",
)

# %%
with lib.needs("train"):
    figures.compare_rates(train, unscaled, Y, [0.000001, 0.00001])

# %% [markdown]
# Even 0.00001 is too large! And at 0.000001 the loss stalls at 1.05, hardly better than a blind guess. That curve looks level, but it is only crawling: the bottom is still far below. Yet these are the same wines, with the same information in them.
#
# Remember that a slope is feature × gap. Proline is in the hundreds, so its weights get huge slopes. Then any change to those weights is multiplied by proline *again* on its way into the scores. Only a minute learning rate keeps that under control, and at such a rate the other weights hardly move.
#
# One learning rate has to suit every weight. Scaling is what makes that possible.
#
# ## You against scikit-learn
#
# The model that you have built is **softmax regression**. In scikit-learn it is called `LogisticRegression`, and its `fit` does the job of your `train`, with a cleverer way of choosing its steps.

# %%
from sklearn.linear_model import LogisticRegression

# %% [markdown]
# For a fair comparison we change two settings. Normally it adds a *penalty* for large weights to the loss, and `C=np.inf` turns that off. It also stops once it is close enough, and a tiny `tol` (tolerance) makes it go right to the bottom. `1e-10` is Python for 0.0000000001.
#
# It adds its own intercept, so we give it `scaled`, without our column of ones. Here are its probabilities for every 30th wine.

# %%
model = LogisticRegression(C=np.inf, tol=1e-10).fit(scaled, labels)
theirs = model.predict_proba(scaled)
theirs[::30]

# %%
lib.guess(
    "Your loop gets 1,000 steps at learning rate 3. How close will its probabilities come?",
    "The same winners, but different probabilities",
    "The same to one decimal place",
    "The same to four decimal places or more",
)

# %%
with lib.needs("train"):
    W, losses = train(X, Y, 3, 1000)
    yours = softmax(X @ W, axis=1)
    print(yours[::30])
    figures.agreement(yours, theirs)

# %% [markdown]
# They should agree to four decimal places or more, for every wine and every grape.
#
# That is no accident. This loss is shaped like a bowl, with no false bottoms to get stuck in, so any method that gets to the bottom finds the same probabilities. (It matters that the grapes overlap. If straight lines could separate them perfectly, ever larger weights would keep lowering the loss, and there would be no bottom to reach.)
#
# From here on we will let scikit-learn do the fitting. But there is no magic in it now: you have written it yourself.
#
# ## Recap
#
# - **Training** repeats four things: predict, measure the loss, find the slopes, step.
# - To **predict** a label, take the class with the highest score.
# - Always look at the **loss curve**. A slow slide means that the learning rate is too small, and jumps mean that it is too large.
# - **Scale** the features, so that one learning rate suits them all. A column of ones gives each class an **intercept**.
# - Your loop and scikit-learn's `LogisticRegression`, without its penalty, are the same model.
#
# In [lesson 4](04_customer_model.ipynb) we go back to the shop, to ask a harder question: is the model any use?

# %% [markdown]
# ## Read further
#
# - Zhang, Lipton, Li and Smola, *Dive into Deep Learning*, [Softmax Regression Implementation from Scratch](https://d2l.ai/chapter_linear-classification/softmax-regression-scratch.html). Your loop, on pictures of clothes.
# - James, Witten, Hastie, Tibshirani and Taylor, [*An Introduction to Statistical Learning*](https://www.statlearning.com/), section 4.3. Logistic regression as a statistician sees it. The book is free to read.
# - scikit-learn's guide to [logistic regression](https://scikit-learn.org/stable/modules/linear_model.html#logistic-regression). What its settings do, and how it gets to the bottom faster.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 3`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **scaling**: Shifting and stretching each feature, so that its average is 0 and its standard deviation is 1.
# - **intercept**: The weight of a column of ones. It gives a class a head start, whatever the features are.
# - **loss curve**: A picture of the loss at each step of training.
# - **decision region**: The part of the space of features in which a model predicts one class.
# - **accuracy**: The share of predictions that are right.
# - **softmax regression**: The model that multiplies features by weights and applies softmax, trained on cross-entropy.
