# %% [markdown]
# # Lesson 12: A hidden layer that learns
#
# In lesson 6 we scattered some bends at random, and hoped that a few would land where they were needed. Today the bends will find their own places. The result is called a **neural network**, and you already know nearly every part of it.
#
# You will be able to:
#
# - run a network **forward**, from features to probabilities;
# - pass the gap **back** through it, to get the slope of every weight;
# - train one, and see what its hidden units have learned;
# - tell when a network is worth the trouble, and when it isn't.
#
# There is still no calculus. Today each exercise builds on the one before, so get its ✓ before you go on: a mistake in one makes the later ones fail too. Allow about two hours, in two sittings: we mark a good place to stop.

# %%
import numpy as np
from scipy.special import rel_entr, softmax

import lib
from autograder import check, hint
from lib.figures import networks as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.090, not 9.00305732e-02

# %% [markdown]
# ## A town that no line can cut
#
# Our shop has started delivering in a small, made-up town. The students in the centre buy **apparel**. The families around them buy for the **home**, and the people on the outskirts buy **accessories**.
#
# Each of the 300 customers is a row of three features: a 1 for the intercept, and how many kilometres east and north of the centre they live.

# %%
from sklearn.linear_model import LogisticRegression

from lib.data.town import town_customers

X_town, Y_town = town_customers()
simple = LogisticRegression().fit(X_town, Y_town.argmax(axis=1))
figures.town(simple.predict_proba, X_town, Y_town)

# %% [markdown]
# A child could draw the borders. But softmax regression can only draw straight ones, and it does hardly better than a blind guess.
#
# We could help it, by adding "distance from the centre" as a feature. That works here, because we can see the map. But what feature would you add to tell a handwritten 3 from an 8? We want a model that **makes its own features**.
#
# ## Two tables of weights
#
# Lesson 6 showed how to make a feature with a bend in it. Take a weighted sum of the old features, and turn any negative result into 0. That second step is **ReLU**. Each new feature is called a **hidden unit**, and $h$ of them side by side are a **hidden layer**. We hand them to softmax regression, in place of $X$:
#
# $$H = \text{ReLU}(X W_1) \qquad\qquad P = \text{softmax}(H W_2)$$
#
# | | Shape | Holds |
# |---|---|---|
# | $X$ | $(n, d)$ | $d$ features for each of $n$ rows |
# | $W_1$ | $(d, h)$ | a column of weights for each hidden unit |
# | $H$ | $(n, h)$ | the new features |
# | $W_2$ | $(h, K)$ | a column of weights for each of the $K$ classes |
# | $P$ | $(n, K)$ | the probabilities |
#
# Let's send an old friend through a tiny network, with two hidden units. Lesson 1's customer has 3 orders and used a discount, and really bought from **home**.

# %%
customer = np.array([[3, 1]])
truth = np.array([[0, 1, 0]])
W1_tiny = np.array([[0.5, -1], [0.5, 1]])
W2_tiny = np.array([[1, 0.5, 0], [-1, 1, 0]])
customer @ W1_tiny

# %% [markdown]
# The first unit's sum is 3 × 0.5 + 1 × 0.5 = 2, so it is **on**, and passes its 2 along. The second's is −2, so it is **off**, and passes 0. The scores are then 2 times the first row of $W_2$, plus 0 times the second.

# %%
figures.tiny_network(customer, W1_tiny, W2_tiny)

# %% [markdown]
# The scores are 2, 1 and 0, as they were in lesson 1. Going from left to right like this is the **forward pass**.
#
# ### Exercise: forward_pass
#
# Write `forward_pass(X, W1, W2)`, for arrays with the shapes in the table. Return two things, `H, P`. The scores may be in the thousands, but SciPy's `softmax(scores, axis=1)` copes with that, and is already imported. `np.maximum(table, 0)` replaces a table's negative entries with 0. Leave the arguments as they were.
#
# For example, in `forward_pass(customer, W1_tiny, W2_tiny)`, `H` is `[[2, 0]]` and `P` is `[[0.665, 0.245, 0.090]]`.
#
# Stuck? Run `hint("forward_pass")` in a new cell, then `hint("forward_pass", 2)`.


# %%
def forward_pass(X, W1, W2):
    """(the (n, h) hidden features, the (n, K) probabilities)."""
    ### BEGIN SOLUTION
    H = np.maximum(X @ W1, 0)
    P = softmax(H @ W2, axis=1)
    return H, P
    ### END SOLUTION


# %% points=2
check(forward_pass)
### BEGIN HIDDEN TESTS
check(forward_pass, secret="set by course init")
### END HIDDEN TESTS

# %%
lib.guess(
    "Suppose that we left out the ReLU, and used 1,000 hidden units. What borders could we draw?",
    "Only straight ones",
    "Gentle curves",
    "Any that we like",
)

# %% [markdown]
# Without the ReLU, the scores would be `X @ W1 @ W2`. But we could multiply the two tables of weights together first, and get the same scores from just one.

# %%
one_table = W1_tiny @ W2_tiny
print(customer @ W1_tiny @ W2_tiny, customer @ one_table)

# %% [markdown]
# That is plain softmax regression again, with its straight borders. All of a network's extra power comes from that one little bend.
#
# ## Who is to blame?
#
# To train, we need a slope for every weight: how fast does the loss rise when that weight goes up?
#
# For $W_2$ you know already. The last layer neither knows nor cares that its features were made by another layer. So lesson 2's rule, **slope = feature × gap**, holds with $H$ in place of $X$:
#
# $$\text{slopes of } W_2 = \frac{1}{n} H^\top (P - Y)$$
#
# The **gap** is predicted minus true. It is the slope of the loss for each score, and for our customer it is:

# %%
gap = softmax([[2, 1, 0]], axis=1) - truth
gap

# %% [markdown]
# $W_1$ is the puzzle. A hidden unit has no label to tell it what it *should* have said, so it has no "predicted minus true". We must work out its gap from the gaps further on. There are two steps to go back through: the table $W_2$, and the ReLU.
#
# ### Back through the table
#
# The first unit said 2. Its weights to apparel, home and accessories are 1, 0.5 and 0. So if it said a little more, apparel's score would rise by that much, and home's by half as much.

# %%
lib.guess(
    "The true class is home. If the first unit said a little more, the loss would…",
    "Rise",
    "Stay the same",
    "Fall",
)

# %% [markdown]
# Let's nudge each unit's output, and measure.


# %%
def loss_from_hidden(H):
    return rel_entr(truth, softmax(H @ W2_tiny, axis=1)).sum()


H_tiny = np.array([[2, 0]])
for name, nudged in {"first": [[2.000001, 0]], "second": [[2, 0.000001]]}.items():
    rise = loss_from_hidden(np.array(nudged)) - loss_from_hidden(H_tiny)
    print(f"{name} unit: slope {rise / 0.000001:.3f}")

# %% [markdown]
# It rises, because the first unit helps the wrong class more than the right one. Can we get those slopes without nudging? A unit moves each score by its weight, and each score moves the loss by its gap. So multiply each weight by its gap, and add up:
#
# | Unit | apparel | home | accessories | Total |
# |---|---|---|---|---|
# | first | 1 × 0.665 | 0.5 × −0.755 | 0 × 0.090 | **0.288** |
# | second | −1 × 0.665 | 1 × −0.755 | 0 × 0.090 | **−1.420** |
#
# They match, give or take our rounding. **A unit takes its share of the blame along the very weights that carried its output forward.**
#
# Multiplying and adding up is what `@` does. Going forward, $W_2$ turned $h$ numbers into $K$. Going back we want to turn $K$ numbers into $h$, so we use the same table on its side.

# %%
gap @ W2_tiny.T

# %% [markdown]
# ### Back through the ReLU
#
# Those are the slopes for the units' *outputs*. But the weights in $W_1$ only get to change a unit's *sum*, before the ReLU. How much of a nudge to the sum gets through?

# %%
for total in [2, 0.1, 30, -0.1, -2]:
    rise = max(total + 0.000001, 0) - max(total, 0)
    print(f"sum {total:4}: slope {rise / 0.000001:.0f}")

# %% [markdown]
# All of it, or none. A ReLU is a **gate**. When the unit is on, the blame passes back untouched. When it is off, a small nudge leaves it off, so no blame passes at all.
#
# The second unit would have been a real help to this customer. But it was off, so its blame becomes 0. That leaves 0.288 and 0, and we will call those the **hidden gaps**.
#
# ### Exercise: pass_back
#
# Write `pass_back(gaps, W2, H)`. `gaps` is $(n, K)$, `W2` is $(h, K)$, and `H` is the $(n, h)$ output of the hidden units, after the ReLU. Return the $(n, h)$ hidden gaps: take the gaps back through the table, and then put 0 wherever that unit was off for that row. A unit is off where its entry in `H` is 0.
#
# Each row keeps its own gaps, so there is nothing to average yet. Leave the arguments as they were.
#
# For example, `pass_back(gap, W2_tiny, H_tiny)` is `[[0.288, 0]]`. (NumPy may print `-0.`, which is just 0.)
#
# Stuck? Run `hint("pass_back")`, then `hint("pass_back", 2)`.


# %%
def pass_back(gaps, W2, H):
    """The (n, h) hidden gaps: the (n, K) gaps, taken back through W2 and then the ReLU."""
    ### BEGIN SOLUTION
    blame = gaps @ W2.T
    return blame * (H > 0)
    ### END SOLUTION


# %% points=3
check(pass_back)
### BEGIN HIDDEN TESTS
check(pass_back, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# The hard part is over. Now that the hidden units have gaps, the first layer is like any other, and **slope = feature × gap** once more. The weight from orders to the first unit has the slope 3 × 0.288. For all the weights at once, averaged over the rows:
#
# $$\text{slopes of } W_1 = \frac{1}{n} X^\top (\text{hidden gaps})$$
#
# That is the whole of **backpropagation**. Go forward and find the gap. Pass it back. At each layer, multiply what went in by the gap that came back.
#
# ### Exercise: hidden_gradients
#
# Write `hidden_gradients(X, Y, W1, W2)`. `Y` holds the $(n, K)$ one-hot labels. Return two tables: the slopes of the average loss for `W1`, and then those for `W2`. Each has the same shape as its weights. (A ReLU has no one slope at exactly 0, so the check never depends on that.) Do call your `forward_pass` and `pass_back`, and leave the arguments as they were.
#
# For example, `hidden_gradients(customer, truth, W1_tiny, W2_tiny)` gives `[[0.863, 0], [0.288, 0]]` and `[[1.330, -1.511, 0.180], [0, 0, 0]]`. The unit that was off learns nothing from this customer, on either side.
#
# Stuck? Run `hint("hidden_gradients")`, then `hint("hidden_gradients", 2)`.


# %%
def hidden_gradients(X, Y, W1, W2):
    """The slopes of the average loss: (those for W1, those for W2)."""
    ### BEGIN SOLUTION
    H, P = forward_pass(X, W1, W2)
    gaps = P - Y
    hidden_gaps = pass_back(gaps, W2, H)
    slopes1 = X.T @ hidden_gaps / len(X)
    slopes2 = H.T @ gaps / len(X)
    return slopes1, slopes2
    ### END SOLUTION


# %% points=5
check(hidden_gradients)
### BEGIN HIDDEN TESTS
check(hidden_gradients, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# We reasoned from one customer, so let's put the result to the test that every new gradient should face: **finite differences**, on every weight of a network with 8 hidden units, over the whole town.
#
# Here are three helpers: random weights to try it on, lesson 2's nudging loop, and the loss to nudge.


# %%
def random_weights(d, h, K, seed=0):
    dice = np.random.RandomState(seed)
    return dice.randn(d, h) / np.sqrt(d), dice.randn(h, K) / np.sqrt(h)


def by_nudging(loss, W):
    slopes = np.zeros(W.shape)
    for spot in np.ndindex(W.shape):  # every (row, column) in turn
        nudge = np.zeros(W.shape)
        nudge[spot] = 0.000001
        slopes[spot] = (loss(W + nudge) - loss(W - nudge)) / 0.000002
    return slopes


def town_loss(W1, W2):
    H, P = forward_pass(X_town, W1, W2)
    return rel_entr(Y_town, P).sum() / len(X_town)


W1_start, W2_start = random_weights(3, 8, 3)

# %%
with lib.needs("forward_pass", "hidden_gradients"):
    passed_back = hidden_gradients(X_town, Y_town, W1_start, W2_start)
    measured = (
        by_nudging(lambda W: town_loss(W, W2_start), W1_start),
        by_nudging(lambda W: town_loss(W1_start, W), W2_start),
    )
    figures.agreement(passed_back, measured)

# %% [markdown]
# All 48 agree. Then why not just nudge? Because that took 96 forward passes, two for each weight. Backpropagation took one pass forward and one back, and it would still take one of each with a billion weights.
#
# ## Let it learn
#
# ### Exercise: train_network
#
# Write `train_network(X, Y, W1, W2, learning_rate, steps)`. It starts from the weights that it is given, which are floats, and takes `steps` steps on all the rows. In each step:
#
# 1. Get both tables of slopes, from one call of your `hidden_gradients`.
# 2. Move each table of weights against its own slopes, by `learning_rate` times as much.
# 3. Note down the average loss on `X` and `Y`, with the *new* weights. `town_loss` above shows the formula, but it knows only the town, so don't call it.
#
# Return `W1, W2, losses`, with one loss for each step. We will want the starting weights again, so leave the arrays that you were given as they were. Don't use a ready-made classifier.
#
# For example, after `train_network(customer, truth, W1_tiny, W2_tiny, 0.1, 2)`, `losses` is `[1.017, 0.829]`. Before the first step the loss was 1.408.
#
# Stuck? Run `hint("train_network")`, then `hint("train_network", 2)`.


# %%
def train_network(X, Y, W1, W2, learning_rate, steps):
    """Gradient descent on both layers. Return W1, W2, and the loss after each step."""
    ### BEGIN SOLUTION
    losses = []
    for _ in range(steps):
        slopes1, slopes2 = hidden_gradients(X, Y, W1, W2)
        W1 = W1 - learning_rate * slopes1
        W2 = W2 - learning_rate * slopes2
        H, P = forward_pass(X, W1, W2)
        losses.append(rel_entr(Y, P).sum() / len(X))
    return W1, W2, losses
    ### END SOLUTION


# %% points=4
check(train_network)
### BEGIN HIDDEN TESTS
check(train_network, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# ### Play
#
# These sliders train *your* network on the town, at learning rate 0.5. Each dashed line is one hidden unit's bend: the unit is on to one side of it, and off to the other. (A bend may also lie off the map, or on top of another.)
#
# 1. Go back to step 1, and come forward a stop at a time. Where do the dashed lines go? Where do the borders turn their corners?
# 2. At 500 steps, try 2 hidden units, and then 16.
# 3. With 4 units and 500 steps, try each seed. The seed changes only the random starting weights. Does it matter?

# %%
with lib.needs("forward_pass", "train_network"):
    figures.play_with_network(forward_pass, train_network, random_weights, X_town, Y_town)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. Most of them swing round, until they cross near the centre like the spokes of a wheel. The borders are still made of straight pieces, and turn a corner only on a dashed line. Enough corners make a ring, and by step 500 the accuracy is 1.00. Nobody told it about distance.
# 2. Two bends can't close a ring, so it stalls at about half right. Sixteen make a rounder ring, and get there sooner.
# 3. Very much: only seed 1 gets both rings right. (A thick band in the loss curve means that the steps are overshooting for a while.) Lesson 3's loss was a bowl, with one bottom. A network's is a landscape, with ledges and hollows to get stuck in. Spare units help, and with 8, all three seeds succeed.
#
# </details>
#
# ### Why start at random?
#
# Until today we always started from zero weights. If the luck of the start matters so much, why not do that again?

# %%
lib.guess(
    "We start both tables at zero, and take 100 steps. What happens?",
    "It learns as usual",
    "It learns, but slowly",
    "Nothing at all",
)

# %%
with lib.needs("train_network"):
    from_zero = train_network(X_town, Y_town, np.zeros((3, 8)), np.zeros((8, 3)), 0.5, 100)
    print(f"The loss goes from {from_zero[2][0]:.3f} to {from_zero[2][-1]:.3f}. W1 is now:")
    print(from_zero[0])

# %% [markdown]
# Nothing at all, and the loss stays at the blind guess's $\ln 3$. The slopes of $W_2$ are feature × gap, and its features are all 0. The slopes of $W_1$ come back through $W_2$, which is all 0 too. Each layer is waiting for the other.
#
# Very well, let's start every weight at 0.1.

# %%
with lib.needs("train_network"):
    alike = train_network(X_town, Y_town, np.full((3, 8), 0.1), np.full((8, 3), 0.1), 0.5, 100)
    print(alike[0])

# %% [markdown]
# Now they move, but look at the columns. Units that start alike give the same output, take the same blame and make the same step, for ever. We have paid for eight units and got one. Random weights **break the symmetry**, so that each unit can grow into a job of its own.
#
# (And why does `random_weights` divide by a square root? A unit adds up many inputs, and a sum of $d$ random terms tends to be $\sqrt{d}$ times as large as one. Dividing keeps the sums modest, however wide the layer.)
#
# **This is a good place to stop for today.** When you come back, choose **Run → Run All Cells** (in Colab, **Runtime → Run all**), and carry on from here.
#
# ## Was the learning worth it?
#
# Lesson 6 got a long way with hidden weights that stayed random. Let's hold a contest on lesson 9's handwritten digits, with all 1,797 pictures and their true labels. Each has 64 pixels, and we add a column of ones. We hold 30% of them back for testing.

# %%
from sklearn.model_selection import train_test_split

from lib.data.digits import all_digits


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def deal(X, Y, seed=0):
    """X_train, X_test, Y_train, Y_test."""
    return train_test_split(
        with_ones(X), Y, test_size=0.3, stratify=Y.argmax(axis=1), random_state=seed
    )


def accuracy(X, Y, W1, W2):
    H, P = forward_pass(X, W1, W2)
    return np.mean(P.argmax(axis=1) == Y.argmax(axis=1))


# %% [markdown]
# Both sides start from the same random weights, and take 500 steps. Your network trains both tables. Its rival leaves $W_1$ as it fell, and trains $W_2$ alone, with lesson 3's loop. One deal could be lucky, so we average three.


# %%
def train_last_layer(X, Y, W1, W2, learning_rate, steps):
    H = np.maximum(X @ W1, 0)
    for _ in range(steps):
        W2 = W2 - learning_rate * H.T @ (softmax(H @ W2, axis=1) - Y) / len(X)
    return W1, W2


def contest(trainer, h):
    scores = []
    for seed in range(3):
        X, X_test, Y, Y_test = deal(*all_digits(), seed)
        W1, W2 = trainer(X, Y, *random_weights(65, h, 10, seed), 0.5, 500)[:2]
        scores.append(accuracy(X_test, Y_test, W1, W2))
    return np.mean(scores)


# %%
lib.guess(
    "Which will read more digits correctly?",
    "32 random units",
    "8 units that learn",
    "They will be about level",
)

# %%
with lib.needs("forward_pass", "train_network"):
    by_units = {h: [contest(train_last_layer, h), contest(train_network, h)] for h in [8, 32]}
    figures.contest(by_units)

# %% [markdown]
# Eight units that learn get 0.95, and beat 32 random ones, at 0.83. Eight random ones get under half right. They squeeze 64 pixels into 8 numbers without caring what is lost, whereas the learners keep what tells the digits apart.
#
# What do they keep? Each unit has a weight for each pixel, so we can draw it, as we did in lesson 9. Ink on **red** turns the unit on, and ink on **blue** turns it off. Under each one are the digits that excite it most.

# %%
X_digits, X_digits_test, Y_digits, Y_digits_test = deal(*all_digits())
digits_start = random_weights(65, 8, 10)

# %%
with lib.needs("forward_pass", "train_network"):
    W1_digits, W2_digits, _ = train_network(X_digits, Y_digits, *digits_start, 0.5, 500)
    H_digits, _ = forward_pass(X_digits, W1_digits, W2_digits)
    figures.units(digits_start[0], W1_digits, H_digits, Y_digits)

# %% [markdown]
# The static has gathered into patches and strokes. But don't look for a "unit for 3". With so few units for ten digits, they have to share. Each answers to something that several digits have in common, and the last layer knows a digit by which units are on together. (A pale unit is one that was left with little to do.)
#
# ### The same network, ready-made
#
# scikit-learn calls this model `MLPClassifier`, for "multi-layer perceptron". It adds lesson 9's refinements, which are mini-batches, a kind of momentum and a small penalty. It also gives every layer an intercept.

# %%
from sklearn.neural_network import MLPClassifier

ready_made = MLPClassifier(hidden_layer_sizes=[32], learning_rate_init=0.01, random_state=0)
ready_made.fit(X_digits, Y_digits.argmax(axis=1))
print(f"test accuracy: {ready_made.score(X_digits_test, Y_digits_test.argmax(axis=1)):.2f}")

# %% [markdown]
# That is about what your 32 units scored, with a dozen lines of your own.
#
# ## Be fair to the simple model
#
# Before we celebrate, remember lesson 8: try the simplest sensible thing too. We haven't yet asked plain softmax regression to read the digits.
#
# Let's set it against your network on three tables: the digits, the grocer's households, and lesson 6's spoken vowels, which are tested on speakers that the model has never heard. A network needs **scaled** features, just as lesson 3's loop did. The pixels and the households' shares already run from 0 to 1, so that leaves the vowels.

# %%
import pandas as pd
from sklearn.preprocessing import StandardScaler

from lib.data.households import load_households
from lib.data.vowel import load_vowels

households = load_households()
shares = households[["meat_share", "produce_share", "drugstore_share"]]
(sounds, vowels), (new_sounds, new_vowels) = load_vowels("train"), load_vowels("test")
scaler = StandardScaler().fit(sounds)

tables = {  # each holds X_train, X_test, Y_train, Y_test
    "digits": deal(*all_digits()),
    "households": deal(shares, pd.get_dummies(households["top_category"]).to_numpy(float)),
    "vowels": [
        with_ones(scaler.transform(sounds)),
        with_ones(scaler.transform(new_sounds)),
        np.identity(11)[vowels],
        np.identity(11)[new_vowels],
    ],
}


# %%
def both_models(X, X_test, Y, Y_test):
    labels, test_labels = Y.argmax(axis=1), Y_test.argmax(axis=1)
    plain = LogisticRegression(max_iter=1000).fit(X, labels)
    W1, W2, _ = train_network(X, Y, *random_weights(X.shape[1], 30, Y.shape[1]), 0.5, 500)
    return {
        "softmax regression": [plain.score(X, labels), plain.score(X_test, test_labels)],
        "your network": [accuracy(X, Y, W1, W2), accuracy(X_test, Y_test, W1, W2)],
    }


# %%
lib.guess(
    "On how many of the three will a network with 30 hidden units clearly win the test?",
    "One",
    "Two",
    "All three",
)

# %%
with lib.needs("forward_pass", "train_network"):
    results = {name: both_models(*table) for name, table in tables.items()}
    figures.fair_test(results)

# %% [markdown]
# Just one, and each table has its own moral.
#
# - **The digits:** softmax regression gets 0.97 too. With 64 pixels to work with, straight borders were nearly enough all along.
# - **The households:** softmax regression gets 0.65 and the network 0.66, a gap of five households. No model can find what isn't in the features.
# - **The vowels:** here the bends do help, and lift the score from 0.45 to 0.54. (Lesson 6's softmax regression, with no penalty, got 0.49.) But the network gets nearly all of its training rows right, and only about half of the new ones. It has learned the voices of the eight people that it heard. That is **overfitting**, and the cures are lesson 9's, or more speakers.
#
# A network earns its keep when the borders really are curved, as in our town, *and* there are enough rows to show where they run. Photographs, speech and text are like that. Many business tables are not.
#
# ### Written answer: should the grocer go neural?
#
# A colleague writes: "A neural network got over 99% of the vowels right in training, where softmax regression managed 73%. It learns its own features, so it is bound to do better for the grocer too. Let's replace the booklet model with one."
#
# Reply in four to six sentences, with numbers from this lesson. What does the 99% show, and what doesn't it? Would you replace the grocer's model, and why? When *is* a hidden layer worth having?
#
# Click the cell below, press **Enter**, and replace its text with your answer. Press **Shift+Enter** when you have finished.

# %% [markdown] written="going_neural" points=3
# ### BEGIN SOLUTION
# The 99% only shows that the network can fit the rows that it trained on. On new speakers it got 0.54, against 0.45 for softmax regression, so it overfitted, and its real lead is much smaller. I wouldn't replace the grocer's model, because on held-back households they are level, at 0.65 and 0.66. A hidden layer can only recombine the features that we give it, so we would get a model that is harder to explain, and depends on its random start, for no gain. It is worth having when the true borders are curved and there are enough rows to find them, as in the town, where it took the accuracy from 0.38 to 1.00. Even then, I would choose it only if it beat the simple model on rows that neither had seen.
#
# **Rubric**
#
# - **The 99%** (1 point): it is a training score, so it shows fitting or overfitting; the test score of about 0.54 is the one that counts.
# - **The grocer** (1 point): keeps the simple model, or asks for better features, because the two are level on held-back households.
# - **When it helps** (1 point): curved borders or features that must be learned, with an example, or with the need for enough rows and a held-back comparison.
# ### END SOLUTION

# %% [markdown]
# ## From here to a language model
#
# In lesson 7 you built a model that guesses the next character, from features that we picked by hand. A large language model learns its features, as your network does, but through dozens of layers, with cleverer wiring that lets each word draw on those before it.
#
# All of that machinery exists to make one thing: a row of $H$. Here is what happens next, in GPT-2's smallest version and in your digit reader.
#
# | | Your digit reader | GPT-2 |
# |---|---|---|
# | Hidden features, $h$ | 8 | 768 |
# | Classes, $K$ | 10 digits | 50,257 pieces of words |
# | Probabilities | $\text{softmax}(H W_2)$ | the same |
# | Loss | cross-entropy | the same |
# | The gap that is passed back | $P - Y$ | the same |
#
# Its last layer is the softmax that you wrote in lesson 1. And everything that it knows, it learned from "predicted minus true".
#
# ## Stretch: a second hidden layer
#
# This part is optional, and carries no points.
#
# A second layer makes features out of the first one's features. Stacking layers like this is all that the "deep" in **deep learning** means.
#
# $$H_1 = \text{ReLU}(X W_1) \qquad H_2 = \text{ReLU}(H_1 W_2) \qquad P = \text{softmax}(H_2 W_3)$$
#
# This time we give you no formula for the slopes. You don't need a new one.
#
# ### Exercise: deep_gradients
#
# Write `deep_gradients(X, Y, W1, W2, W3)`. The two hidden layers may differ in size, and a unit whose sum is exactly 0 counts as off, as in `pass_back`. Return three tables, the slopes of the average loss for `W1`, `W2` and `W3`, each in the shape of its weights. Leave the arguments as they were.
#
# For example, `deep_gradients(customer, truth, W1_tiny, np.identity(2), W2_tiny)` has a middle layer that passes its inputs straight on. So the first and last tables are those that `hidden_gradients` gave, and the middle one is `[[0.575, 0], [0, 0]]`.
#
# Stuck? Run `hint("deep_gradients")`, then `hint("deep_gradients", 2)`.


# %%
def deep_gradients(X, Y, W1, W2, W3):
    """The slopes of the average loss for W1, W2 and W3, with two hidden layers."""
    ### BEGIN SOLUTION
    H1 = np.maximum(X @ W1, 0)
    H2, P = forward_pass(H1, W2, W3)
    gaps3 = P - Y
    gaps2 = pass_back(gaps3, W3, H2)
    gaps1 = pass_back(gaps2, W2, H1)
    n = len(X)
    return X.T @ gaps1 / n, H1.T @ gaps2 / n, H2.T @ gaps3 / n
    ### END SOLUTION


# %% points=0
check(deep_gradients)
### BEGIN HIDDEN TESTS
check(deep_gradients, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Here is a harder town, where the three kinds of customer live along three spiral roads. We train two layers of 16 units on it.

# %%
from lib.data.town import spiral_customers

X_spiral, Y_spiral = spiral_customers()


def deep_scores(X, W1, W2, W3):
    return np.maximum(np.maximum(X @ W1, 0) @ W2, 0) @ W3


# %%
with lib.needs("deep_gradients"):
    deep = [*random_weights(3, 16, 16), random_weights(16, 16, 3)[1]]
    for _ in range(2000):
        deep_slopes = deep_gradients(X_spiral, Y_spiral, *deep)
        deep = [W - 0.2 * slopes for W, slopes in zip(deep, deep_slopes, strict=True)]
    figures.town(lambda X: deep_scores(X, *deep), X_spiral, Y_spiral)

# %% [markdown]
# A hundred layers would take only a loop: keep each layer's output on the way forward, and call `pass_back` on the way home. Libraries such as PyTorch and JAX do that bookkeeping for you, and now you know what they are doing.
#
# ## Recap
#
# - A **neural network** is softmax regression on features that it makes for itself. Without the **ReLU**, its layers would collapse into one.
# - **Backpropagation** passes the gap back through the weights, and stops it at the units that were off. At every layer, slope = feature × gap.
# - Start from small **random weights**, or the units stay alike. The start matters, because descent can now get stuck before it reaches the lowest loss.
# - A few units that learn beat many that don't.
# - A network can **overfit**, and it can't find what the features don't hold. Always test the simple model beside it.
#
# That is the end of the course. You began by turning three words into zeros and ones. Now you can build a classifier from nothing, train it, judge it honestly, and turn what it says into decisions that you can defend.

# %% [markdown]
# ## Read further
#
# - Smilkov and Carter, [A Neural Network Playground](https://playground.tensorflow.org/). Towns like ours, in your browser, with as many layers as you dare.
# - Michael Nielsen, [*Neural Networks and Deep Learning*](http://neuralnetworksanddeeplearning.com/), chapters 1 and 2. A free book that reads digits too, and gives the calculus behind backpropagation.
# - Grinsztajn, Oyallon and Varoquaux, [Why do tree-based models still outperform deep learning on tabular data?](https://arxiv.org/abs/2207.08815) (2022). A fair contest like ours, on dozens of tables.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 12`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **neural network**: A model that makes its own features, in one or more hidden layers, and learns their weights too.
# - **hidden unit**: One hidden feature of a network: a weighted sum of its inputs, put through a ReLU.
# - **hidden layer**: Hidden units side by side, which all have the same inputs.
# - **forward pass**: Working through a network from the features to the probabilities.
# - **backpropagation**: Finding every weight's slope by passing the gap back through the layers.
# - **deep learning**: Training networks that have several hidden layers.
