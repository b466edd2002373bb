# %% [markdown]
# # Lesson 1: One-hot labels, softmax and cross-entropy
#
# You run a small online shop with three departments: **apparel**, **home** and **accessories**. Tomorrow's newsletter can feature one department for each customer. Which one should it be?
#
# Choosing one of several answers is called **multiclass classification**, and the possible answers are the **classes**. By the end of this lesson you will be able to:
#
# - write a customer's class as numbers, with **one-hot** rows;
# - turn a model's raw scores into probabilities, with **softmax**;
# - say in one number how wrong those probabilities were, with **cross-entropy**.
#
# Allow about 45 minutes, or an hour if NumPy is new to you. You need basic Python and school algebra, and nothing else.
#
# **How it works.** Click a cell and press **Shift+Enter** to run it and move on. Go from top to bottom, starting with the cell below, which fetches our tools. The main one is NumPy, `np` for short, which does arithmetic on whole tables of numbers at once.

# %%
import numpy as np

import lib
from autograder import check, hint
from lib.figures import scoring as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.090, not 9.00305732e-02

# %% [markdown]
# A box that says **Guess first** is not marked. Pick an answer anyway: being surprised is a good way to remember. If you close the notebook and come back, Python will have forgotten what you ran. Choose **Run → Run All Cells** (in Colab, **Runtime → Run all**) to remind it.
#
# ## Classes as numbers
#
# Here are four made-up customers. Each has a **label**: the class that they really bought from.

# %%
classes = ["apparel", "home", "accessories"]
labels = ["home", "apparel", "accessories", "home"]

# %% [markdown]
# A model does arithmetic, so words must become numbers. Why not say that apparel is 0, home is 1 and accessories is 2?
#
# Think of a customer who is torn, half and half, between apparel and accessories. The average of those two is:

# %%
(0 + 2) / 2

# %% [markdown]
# That means *home*, the one department they don't care for! Numbering the classes puts them on a line, with home in the middle. Our shop has no such order, but a model would believe in it.
#
# The cure is to give each class a column of its own. A label becomes a row with a 1 in its class's column and 0 in the others. One entry is "hot", so this is a **one-hot** row.
#
# | label | apparel | home | accessories |
# |---|---|---|---|
# | apparel | **1** | 0 | 0 |
# | home | 0 | **1** | 0 |
# | accessories | 0 | 0 | **1** |
#
# What is the torn customer's average now? `np.array` turns a list into a NumPy **array**, and arithmetic on arrays goes entry by entry.

# %%
apparel = np.array([1, 0, 0])
accessories = np.array([0, 0, 1])
(apparel + accessories) / 2

# %% [markdown]
# Half apparel, no home, half accessories. That is just what we meant. (NumPy prints `0.` for 0.0.)

# %%
figures.numbering_misleads()

# %% [markdown]
# An array can also be a table, or **matrix**. Its **shape** is (rows, columns). Here is how to make a table of zeros and change one entry. The shape goes in brackets of its own, and as always in Python, counting starts at 0.

# %%
table = np.zeros((2, 4))  # 2 rows, 4 columns
table[0, 2] = 7  # row 0, column 2
table

# %% [markdown]
# All through this course, **a row is one customer**, also called an **example**. We write $n$ for the number of customers and $K$ for the number of classes. So the one-hot labels make a table of shape $(n, K)$, which we call $Y$.
#
# ### Exercise: one_hot
#
# Write `one_hot(labels, classes)`. It takes a list of $n$ labels and a list of the $K$ classes, and returns an array of zeros and ones of shape $(n, K)$. The columns follow the order of `classes`, and a class gets its column even if nobody has that label. Labels may be strings or integers. Build it yourself, without a ready-made encoder such as pandas' `get_dummies` or those of scikit-learn.
#
# For example, `one_hot(["home", "apparel"], ["apparel", "home", "accessories"])` has the rows `[0, 1, 0]` and `[1, 0, 0]`.
#
# Delete the line `raise NotImplementedError()`, write your code in its place, and run the cell. Then run the `check` cell under it, which tries your function and tells you what it finds. A red message is a normal part of the work: read it, change your code, and run both cells again.
#
# Loops are welcome. The check brings labels and classes of its own, so work out the sizes from the arguments, with `len`. In every exercise, `return` the result without rounding it, and leave the arguments as they were.
#
# Stuck? Make a new cell with the **+** in the toolbar, and **click inside it** before you type. (Until you do, your keys act as shortcuts.) Run `hint("one_hot")` there, then `hint("one_hot", 2)` for more.

# %% [markdown] tags=["needs-install"]
# Still stuck? Each lesson has a worked solution. The end of this one says how to get it.


# %%
def one_hot(labels, classes):
    """Turn n labels into an (n, K) array, with one column for each of the K classes."""
    ### BEGIN SOLUTION
    Y = np.zeros((len(labels), len(classes)))
    for row, label in enumerate(labels):
        Y[row, list(classes).index(label)] = 1
    return Y
    ### END SOLUTION


# %% points=2
check(one_hot)
### BEGIN HIDDEN TESTS
check(one_hot, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Now try it on our four customers. The line `with lib.needs(...)` only makes the cell wait politely until your function passes its check.

# %%
with lib.needs("one_hot"):
    print(one_hot(labels, classes))

# %% [markdown]
# ## From a customer to scores
#
# Meet the customer who will keep us company for two lessons. She has placed **3 orders**, and she **used a discount** (1 for yes, 0 for no). Facts like these are called **features**, and we write hers as $x = (3, 1)$.
#
# Our model has one **weight** for each pair of a feature and a class. It says how many points the class earns for each unit of that feature.
#
# | weights | apparel | home | accessories |
# |---|---|---|---|
# | orders | 0.5 | 0.5 | 0 |
# | discount | 0.5 | −0.5 | 0 |
#
# So using a discount counts for apparel and against home. We made these weights up. In lessons 2 and 3 the computer learns to find good ones.
#
# A class's **score** is each feature times its weight, added up. What is her score for apparel?

# %%
3 * 0.5 + 1 * 0.5

# %% [markdown]
# Work out her scores for home and accessories in your head. Then let NumPy do all three. The sign `@` is **matrix multiplication**: it takes the row on its left, and does that same "multiply and add up" with each column on its right.

# %%
x = np.array([3, 1])
W = np.array([[0.5, 0.5, 0.0], [0.5, -0.5, 0.0]])  # the table of weights, row by row
x @ W

# %% [markdown]
# Apparel scores 2, home 1 and accessories 0.
#
# For several customers, stack their features as the rows of a table $X$. With $d$ features, $X$ has shape $(n, d)$ and $W$ has shape $(d, K)$. Then `X @ W` has shape $(n, K)$: a row of scores for each customer. Here are all four, with our customer first.

# %%
X = np.array([[3, 1], [1, 0], [0, 1], [4, 0]])
X @ W

# %% [markdown]
# ## From scores to probabilities
#
# The highest score is the model's pick. But how sure is it? We would like **probabilities**: numbers between 0 and 1 that add up to 1.
#
# Could we just divide each score by the total? Look at the third customer, with scores (0.5, −0.5, 0). One is negative, and the total is zero. We must first make every score positive, without changing which is bigger.
#
# The **exponential** does that. It raises the number $e \approx 2.718$ to the power of the score.

# %%
figures.exponential()

# %% [markdown]
# So there are two steps. First, take the exponential of our customer's scores: $e^2$, $e^1$ and $e^0$.

# %%
np.exp([2, 1, 0])

# %%
lib.guess(
    "Next we give each class its share of the total. What will accessories get, with its score of 0?",
    "Nothing at all",
    "About a tenth",
    "About a third",
)

# %%
total = 7.389 + 2.718 + 1
np.array([7.389, 2.718, 1]) / total

# %% [markdown]
# The model says 66.5% apparel, 24.5% home and 9.0% accessories. A score of 0 doesn't mean "no chance". It only means "less than the others".
#
# These two steps are **softmax**. It is a *soft* maximum: the top score gets the biggest share, but not everything. In symbols:
#
# $$p_k = \frac{e^{z_k}}{e^{z_1} + e^{z_2} + \cdots + e^{z_K}}$$
#
# The small letter $k$ stands for any one class, from the first to the $K$-th. Its score is $z_k$, and its probability is $p_k$.
#
# ### When scores are huge
#
# Let's add 1000 to each of her scores.

# %%
lib.guess(
    "With the scores (1002, 1001, 1000), what should the probabilities be?",
    "Nearly equal, since the scores are nearly equal",
    "Just the same as for (2, 1, 0)",
    "Nearly all for apparel",
)

# %% [markdown]
# Algebra can tell us. Adding any number $c$ to a score multiplies its exponential by $e^c$, because $e^{z + c} = e^c e^z$. That happens to the top and the bottom of the fraction alike, so it cancels:
#
# $$\frac{e^c e^{z_k}}{e^c e^{z_1} + \cdots + e^c e^{z_K}} = \frac{e^{z_k}}{e^{z_1} + \cdots + e^{z_K}}$$
#
# The probabilities are just the same. **Only the differences between a customer's scores matter.** But does the computer agree?

# %%
with np.errstate(over="ignore"):  # we know this will go wrong, so spare us the warning
    print(np.exp([1002, 1001, 1000]))

# %% [markdown]
# `inf` is infinity. Anything past about $e^{709}$ is too big for NumPy's numbers, which is called **overflow**. And infinity divided by infinity gives `nan`, "not a number", which spoils every sum that it touches.
#
# Luckily we have just learned that we may shift a customer's scores as we please. So take away that customer's largest score, here 1002, from all three:

# %%
np.exp([0, -1, -2])

# %% [markdown]
# Now the largest exponential is exactly 1, so nothing overflows and the total is never zero. The shares are as before: $1 / (1 + 0.368 + 0.135) \approx 0.665$.
#
# ### Working row by row
#
# One more tool, and you can do this for a whole table. Say that two customers spent these amounts in our three departments.

# %%
spend = np.array([[10, 20, 60], [5, 5, 20]])
print(spend.mean())

# %% [markdown]
# That is the average of all six numbers. For each *customer's* average, name an **axis**. `axis=1` works along each row, and `axis=0` works down each column.

# %%
spend.mean(axis=1)

# %% [markdown]
# The two averages came back as a flat list, which no longer lines up with the rows. Add `keepdims=True` ("keep the dimensions"), and they stay standing as a column, each beside its own row.

# %%
spend.mean(axis=1, keepdims=True)

# %% [markdown]
# When a table meets such a column, NumPy uses each row's number all along that row. This is called **broadcasting**. How far is each amount from that customer's own average?

# %%
spend - spend.mean(axis=1, keepdims=True)

# %% [markdown]
# The first row lost 30 and the second lost 10. `.sum` and `.max` take `axis` and `keepdims` just as `.mean` does.
#
# ### Exercise: softmax
#
# Write `softmax(scores)`. It takes an $(n, K)$ array of scores and returns an $(n, K)$ array of probabilities, in which each row adds up to 1. Leave `scores` itself unchanged, and don't call a library's softmax.
#
# For example, `softmax(np.array([[2, 1, 0], [5, 5, 5]]))` has the rows `[0.665, 0.245, 0.090]` and `[0.333, 0.333, 0.333]`.
#
# There are two checks. The first is for the right values. The second is for scores so high, or so low, that a plain exponential fails.
#
# Stuck? Run `hint("softmax")`, then `hint("softmax", 2)`.


# %%
def softmax(scores):
    """Turn (n, K) scores into (n, K) probabilities, each row adding up to 1."""
    ### BEGIN SOLUTION
    shifted = scores - scores.max(axis=1, keepdims=True)
    positive = np.exp(shifted)
    return positive / positive.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %% points=2
check(softmax, "values")
### BEGIN HIDDEN TESTS
check(softmax, "values", secret="set by course init")
### END HIDDEN TESTS

# %% points=1
check(softmax, "overflow")
### BEGIN HIDDEN TESTS
check(softmax, "overflow", secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# We call the table of probabilities $P$. Here is what your function makes of our four customers.

# %%
with lib.needs("softmax"):
    figures.shares(softmax(X @ W))

# %% [markdown]
# ## How wrong was the model?
#
# The newsletter goes out, and our customer buys a lamp. Her true class is **home**, to which the model gave only 0.245.
#
# To improve a model we need one number that says how badly it did: a **loss**. It should be 0 if the model gave the true class a probability of 1, and it should grow as that probability shrinks.
#
# The **natural logarithm**, $\ln$, has the right shape. It undoes the exponential, so $\ln e^2 = 2$ and $\ln 1 = 0$. Below 1 it is negative, so we put a minus sign in front:
#
# $$\text{loss} = -\ln(\text{the probability given to the true class})$$
#
# This is the **cross-entropy** loss, also known as **log loss**. Think of it as the model's surprise. In NumPy, $\ln$ is `np.log`.

# %%
print(-np.log(0.245))

# %% [markdown]
# About 1.41. Is that bad? Compare it with a model that knows nothing.

# %%
lib.guess(
    "A blind guess gives every class a probability of 1/3. What is its loss on our customer?",
    "Lower than our model's 1.41",
    "Higher than our model's 1.41",
)

# %%
print(-np.log(1 / 3))

# %% [markdown]
# Lower! On this customer, knowing nothing beats leaning the wrong way.
#
# With $K$ classes, a blind guess always costs $-\ln(1/K)$, which equals $\ln K$. Keep that yardstick in mind: **with three classes, a useful model has a loss below 1.10.**

# %%
figures.loss_curve()

# %% [markdown]
# See how the curve shoots up on the left. Being unsure costs a little. Being sure and wrong costs a lot.
#
# ### The loss of many customers
#
# Each customer has a loss, and the model's loss $L$ is their average:
#
# $$L = -\frac{1}{n} \sum_{i=1}^{n} \ln p_{i,\text{true}}$$
#
# The sign $\sum$ (a capital sigma) means "add up", here for each customer $i$ from 1 to $n$. And $p_{i,\text{true}}$ is the probability that customer $i$'s true class was given.
#
# How do we find that probability in a row of $P$? The one-hot row points to it. Multiply the two with `*`, which goes entry by entry:

# %%
np.array([0.665, 0.245, 0.090]) * np.array([0, 1, 0])

# %% [markdown]
# Only the true class's probability is left, among zeros. That is why one-hot rows and cross-entropy go so well together.
#
# ### Exercise: cross_entropy
#
# Write `cross_entropy(P, Y)`. It takes the probabilities `P` and the one-hot labels `Y`, both arrays of shape $(n, K)$, and returns one number: the average loss $L$. Build it yourself, without scikit-learn's `log_loss`.
#
# For example, these two customers have the losses 1.406 and 0, so the result is 0.703:
#
# ```python
# cross_entropy(np.array([[0.665, 0.245, 0.090], [1, 0, 0]]), np.array([[0, 1, 0], [1, 0, 0]]))
# ```
#
# As in that example, a *wrong* class may have a probability of exactly 0. Take care, because `np.log(0)` is minus infinity, and 0 times infinity is `nan`.
#
# Stuck? Run `hint("cross_entropy")`, then `hint("cross_entropy", 2)`.


# %%
def cross_entropy(P, Y):
    """The average loss of (n, K) probabilities P, given the (n, K) one-hot labels Y."""
    ### BEGIN SOLUTION
    true_class_probability = (P * Y).sum(axis=1)
    return -np.log(true_class_probability).mean()
    ### END SOLUTION


# %% points=3
check(cross_entropy)
### BEGIN HIDDEN TESTS
check(cross_entropy, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown] tags=["solution-only"]
# The order matters. We pick out the true class's probability *first* and take the logarithm *second*, so a wrong class's 0 never reaches `np.log`.

# %% [markdown]
# ## Put it all together
#
# Your three functions take us all the way from features and labels to one number. How good are our made-up weights, over all four customers?

# %%
with lib.needs("one_hot", "softmax", "cross_entropy"):
    Y = one_hot(labels, classes)
    P = softmax(X @ W)
    print(f"loss: {cross_entropy(P, Y):.2f}")

# %% [markdown]
# You should get 1.08. That is barely better than the blind guess's 1.10, so there is plenty to learn.
#
# ### Play
#
# These sliders drive *your* `softmax` and `cross_entropy`. Guess what each move will do, and then try it.
#
# 1. Raise home's score until the loss is below 0.1. How far ahead must it be? Can the loss ever reach 0?
# 2. Leave home's score alone, and lower the loss anyway.
# 3. Give all three classes the same score. Does it matter which score?

# %%
with lib.needs("softmax", "cross_entropy"):
    figures.play_with_scores(softmax, cross_entropy)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. With the others at 2 and 0, home needs a score of about 4.5, which is 2.5 ahead of apparel. The loss never quite reaches 0, because the other classes always keep a sliver of probability.
# 2. Lower the other scores. The classes share one total, so what one loses the others gain.
# 3. No. Equal scores are the blind guess, and the loss is 1.10.
#
# </details>
#
# ## Recap
#
# | Step | Name | Shape | Our customer |
# |---|---|---|---|
# | The features | $X$ | $(n, d)$ | 3 orders, 1 discount |
# | Multiply by the weights $W$ | scores | $(n, K)$ | 2, 1, 0 |
# | **Softmax** | $P$ | $(n, K)$ | 0.665, 0.245, 0.090 |
# | The **one-hot** truth | $Y$ | $(n, K)$ | 0, 1, 0 |
# | **Cross-entropy** of $P$ and $Y$ | $L$ | one number | 1.41 |
#
# - One-hot rows give the classes no false order.
# - Only the differences between a customer's scores matter, so we shift each row to avoid overflow.
# - A blind guess costs $\ln K$. A useful model costs less.
#
# This model is called **softmax regression**, or multinomial logistic regression. Next, in [lesson 2](02_gradient.ipynb), you will find out which way to move each weight so that the loss goes down.

# %% [markdown]
# ## Read further
#
# - Zhang, Lipton, Li and Smola, *Dive into Deep Learning*, [Softmax Regression](https://d2l.ai/chapter_linear-classification/softmax-regression.html). The same model, with more mathematics.
# - Christopher Olah, [Visual Information Theory](https://colah.github.io/posts/2015-09-Visual-Information/). Where the name cross-entropy comes from, told in pictures.
# - NumPy's guide to [broadcasting](https://numpy.org/doc/stable/user/basics.broadcasting.html). Read it if `keepdims` still feels like a spell.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 1`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **multiclass classification**: Choosing one of three or more classes for each example.
# - **class**: One of the possible answers, such as apparel, home or accessories.
# - **label**: The true class of an example.
# - **example**: One thing to be classified, such as a customer. It is one row of a table.
# - **feature**: Something known about an example, as a number that a model can use.
# - **one-hot**: A label written as a row with 1 for the true class and 0 for all the others.
# - **weight**: A number that says how much one feature adds to one class's score. Training changes the weights.
# - **score**: An example's features times one class's weights, added up. It can be any number, and higher means likelier.
# - **shape**: The size of an array along each axis. For a table, it is (rows, columns).
# - **axis**: A direction in an array. In a table, axis 0 runs down the columns and axis 1 runs along the rows.
# - **broadcasting**: NumPy's way of stretching a smaller array to match a larger one in arithmetic.
# - **softmax**: The rule that turns a row of scores into probabilities: take each one's exponential, and divide by the total.
# - **overflow**: What happens when a number is too large for the computer, and becomes infinity.
# - **loss**: One number for how wrong a model's probabilities are. Lower is better.
# - **cross-entropy**: Minus the natural logarithm of the probability given to the true class, averaged over the examples.
# - **log loss**: Another name for cross-entropy.
