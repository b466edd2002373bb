# %% [markdown]
# # Lesson 2: The gradient
#
# A model has made a poor prediction. It has six weights. Which should go up, which should go down, and by how much?
#
# The answer is called the **gradient**, and it is surprisingly simple. By the end of this lesson you will be able to:
#
# - work out the **slope** of the loss for every weight, first by hand and then in one line;
# - take a **step** that makes the model better;
# - check any gradient, without calculus.
#
# Allow about 45 minutes. Press **Shift+Enter** to run each cell, from top to bottom.

# %%
import numpy as np

import lib
from autograder import check, hint
from lib.figures import slopes as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.090, not 9.00305732e-02

# %% [markdown]
# ## Where we stand
#
# Our shop has three classes: apparel, home and accessories. Our customer has two features: she placed 3 orders and used a discount, so $x = (3, 1)$. The weights $W$ have a row for each feature and a column for each class.
#
# | weights | apparel | home | accessories |
# |---|---|---|---|
# | orders | 0.5 | 0.5 | 0 |
# | discount | 0.5 | −0.5 | 0 |
#
# For each class, `x @ W` multiplies the features by that class's weights and adds them up. That gives her **scores**.

# %%
x = np.array([3, 1])
W = np.array([[0.5, 0.5, 0.0], [0.5, -0.5, 0.0]])
x @ W

# %% [markdown]
# **Softmax** turns scores into probabilities. You built it in lesson 1. From now on we borrow it from SciPy, a library of scientific tools.

# %%
from scipy.special import softmax

softmax(x @ W)

# %% [markdown]
# She really bought from **home**, to which the model gave only 0.245. The **loss** is minus the natural logarithm ($\ln$, or `np.log`) of that probability. Here it is about 1.41, and lower is better. We are about to try other weights, so let's make it a function of them.


# %%
def her_loss(weights):
    probabilities = softmax(x @ weights)
    return float(-np.log(probabilities[1]))  # home is at position 1


her_loss(W)

# %% [markdown]
# ## What is a slope?
#
# Pick one weight, the one for *orders* and *home*. Nudge it from 0.5 to 0.501, and leave the other five alone.

# %%
lib.guess("What will that nudge do to her loss?", "Raise it", "Lower it", "Nothing")

# %%
nudged = np.array([[0.5, 0.501, 0.0], [0.5, -0.5, 0.0]])
her_loss(nudged) - her_loss(W)

# %% [markdown]
# It fell a little. That makes sense: home's score went up, and home was right.
#
# The **slope** is the change in the loss divided by the change in the weight, just like "rise over run" at school.

# %%
-0.002265 / 0.001

# %%
figures.slope_of_one_weight(her_loss, W)

# %% [markdown]
# A slope is advice about one weight:
#
# - **Negative**: raising the weight lowers the loss. So raise it.
# - **Positive**: raising the weight raises the loss. So lower it.
# - **Far from zero**: this weight matters a lot.
#
# We could nudge all six weights in turn. But a big model has millions, and there is a shortcut that gets every slope at once.
#
# ## The gap
#
# Put what the model said beside what happened. The truth is a **one-hot** row, with 1 for the true class and 0 for the others. We use plain Python lists for now, so that nothing is hidden.

# %%
predicted = [0.665, 0.245, 0.090]
true = [0, 1, 0]

# %% [markdown]
# The **gap** is predicted minus true, class by class. (`zip` walks along two lists in step, and `round` keeps the printout tidy.)

# %%
gap = [round(p - t, 3) for p, t in zip(predicted, true)]
gap

# %% [markdown]
# Read the signs. Apparel's gap is **positive**, so the model gave it **too much**. Home's is **negative**, so it got **too little**. Accessories got slightly too much. A perfect prediction would have no gaps at all.

# %%
figures.gaps(predicted, true)

# %% [markdown]
# ## Slope = feature × gap
#
# A moment ago we measured a slope of −2.265 for *orders* and *home*. She has 3 orders, and home's gap is −0.755. Do you see it?

# %%
round(3 * -0.755, 3)

# %% [markdown]
# That is the shortcut, and it holds for every weight:
#
# $$\text{slope of a weight} = \text{its feature} \times \text{its class's gap}$$
#
# The gap says which way the class's score is off, and how badly. The feature says how much leverage the weight has on that score: with 3 orders, a nudge to an *orders* weight counts three times over.
#
# So here are the slopes of all three *orders* weights:

# %%
orders_slopes = [round(3 * g, 3) for g in gap]
orders_slopes

# %%
lib.guess(
    "Her discount feature is 1. What are the slopes of the three discount weights?",
    "The same as for orders",
    "The gap itself",
    "All zero",
)

# %%
discount_slopes = [1 * g for g in gap]
discount_slopes

# %% [markdown]
# The gap itself. Stack the two rows and we have a table with one slope for each weight, in the same shape as $W$. That table is the **gradient**.
#
# | slopes | apparel | home | accessories |
# |---|---|---|---|
# | orders | 1.995 | −2.265 | 0.27 |
# | discount | 0.665 | −0.755 | 0.09 |
#
# ## Many customers at once
#
# Now take four made-up customers, a row each, with ours first. (A row is also called an **example**.) $X$ holds their features, $Y$ their one-hot labels and $P$ the model's probabilities. (`axis=1` tells softmax to work along each row.)

# %%
X = np.array([[3, 1], [1, 0], [0, 1], [4, 0]])
Y = np.array([[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]])
P = softmax(X @ W, axis=1)

# %% [markdown]
# NumPy subtracts tables entry by entry, so all the gaps come at once. You know the first row already.

# %%
P - Y

# %% [markdown]
# The model's loss $L$ is the *average* of the customers' losses. So a weight's slope is the *average* of the customers' slopes.
#
# Try it for *orders* and *home*. The four customers have 3, 1, 0 and 4 orders, and their gaps for home are the middle column above.

# %%
(3 * -0.755 + 1 * 0.384 + 0 * 0.186 + 4 * -0.532) / 4

# %% [markdown]
# "Multiply in pairs and add up" is just what `@` does. It pairs each **row** on its left with each **column** on its right.
#
# The gaps for home are a column, as they should be. But the orders, 3, 1, 0 and 4, are a column of $X$, and we need them as a row. The **transpose** turns a table's columns into rows. It is written $X^\top$, or in NumPy:

# %%
X.T

# %% [markdown]
# Now each row is a feature, ready to meet each class's column of gaps. That gives us the formula of this lesson:
#
# $$\nabla_W L = \frac{1}{n} X^\top (P - Y)$$
#
# Take it a symbol at a time. There are $n$ customers, $d$ features and $K$ classes, and a shape is (rows, columns).
#
# | Symbol | What it says | Shape |
# |---|---|---|
# | $\nabla_W L$ | The gradient: the slope of the loss $L$ for each weight in $W$. The sign $\nabla$ is called "nabla". | $(d, K)$ |
# | $P - Y$ | Every customer's gaps. | $(n, K)$ |
# | $X^\top$ | The features, one to a row. | $(d, n)$ |
# | ${X^\top (P - Y)}$ | Two tables side by side mean matrix multiplication: feature × gap, added up over the customers. | $(d, K)$ |
# | $\frac{1}{n}$ | Turn that total into an average. | |
#
# The shapes are a handy check. In $(d, n)$ times $(n, K)$, the two inner sizes must match. They get added away, which leaves $(d, K)$.
#
# ### Exercise: gradient
#
# Write `gradient(X, P, Y)`. It takes the features `X`, of shape $(n, d)$, and the probabilities `P` and one-hot labels `Y`, both of shape $(n, K)$. It returns the $(d, K)$ array of slopes of the average loss. `len(X)` counts the rows of `X`. All three are NumPy arrays: leave them as they were, and don't round anything.
#
# For example, our customer alone gives the rows `[1.995, -2.265, 0.27]` and `[0.665, -0.755, 0.09]`:
#
# ```python
# gradient(np.array([[3, 1]]), np.array([[0.665, 0.245, 0.090]]), np.array([[0, 1, 0]]))
# ```
#
# Replace `raise NotImplementedError()` with your code and run the cell, then the `check` under it. Stuck? Run `hint("gradient")` in a new cell, then `hint("gradient", 2)`.


# %%
def gradient(X, P, Y):
    """The (d, K) slopes of the average loss, from (n, d) features X and (n, K) P and Y."""
    ### BEGIN SOLUTION
    return X.T @ (P - Y) / len(X)
    ### END SOLUTION


# %% points=4
check(gradient)
### BEGIN HIDDEN TESTS
check(gradient, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Here is your gradient for the four customers. Look for the −1.002 that we worked out by hand.

# %%
with lib.needs("gradient"):
    figures.slopes(gradient(X, P, Y))

# %% [markdown]
# ## One step downhill
#
# A slope points uphill, so we move each weight the *opposite* way. And it only describes the ground close by, so we move just a little:
#
# $$\text{new weight} = \text{old weight} - \text{learning rate} \times \text{slope}$$
#
# The **learning rate** is a small number that we choose. It sets the size of the step. Go back to our one customer, with a learning rate of 0.1. Her *orders* weight for apparel is 0.5, and its slope is 1.995.

# %%
round(0.5 - 0.1 * 1.995, 4)

# %% [markdown]
# The *orders* weight for home is also 0.5, but its slope is −2.265. Taking away a negative number makes it grow.

# %%
round(0.5 - 0.1 * -2.265, 4)

# %% [markdown]
# From now on, orders count less for apparel and more for home. The model has learned something from her! Doing this to every weight is one step of **gradient descent**.
#
# ### Exercise: descend
#
# Write `descend(W, slopes, learning_rate)`. `W` and `slopes` are arrays of decimals (floats), of the same shape. Return the weights after one step, as a *new* array and without rounding. The caller may still want the old weights, so avoid `-=`, which would overwrite them.
#
# For example, `descend(np.array([[0.5, 0.5]]), np.array([[1.995, -2.265]]), 0.1)` is `[[0.3005, 0.7265]]`, which NumPy prints to three decimals.
#
# Stuck? Run `hint("descend")`, then `hint("descend", 2)`.


# %%
def descend(W, slopes, learning_rate):
    """The weights after one step downhill. W itself is left as it was."""
    ### BEGIN SOLUTION
    return W - learning_rate * slopes
    ### END SOLUTION


# %% points=2
check(descend)
### BEGIN HIDDEN TESTS
check(descend, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Let your two functions take that step. `X[:1]` is the first row of `X`, which is our customer alone.

# %%
with lib.needs("gradient", "descend"), np.printoptions(precision=4):
    stepped = descend(W, gradient(X[:1], P[:1], Y[:1]), 0.1)
    print(stepped)
    print(f"her loss: {her_loss(W):.2f} before, {her_loss(stepped):.2f} after")

# %% [markdown]
# One step should take her loss from 1.41 to 0.60. (The computer gets 0.3004 and 0.7266 where we got 0.3005 and 0.7265, because we rounded the probabilities to three digits.)
#
# ### Play
#
# These controls drive *your* `gradient` and `descend`. Guess what each move will do, and then try it.
#
# 1. What is the smallest learning rate here at which home overtakes apparel in one step?
# 2. Make apparel the true class. Do the slopes get bigger or smaller?
# 3. Set her orders to 0. What happens to the slopes of the *orders* weights?

# %%
with lib.needs("gradient", "descend"):
    figures.play_with_one_step(gradient, descend, W)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. At 0.08, home is ahead for the first time.
# 2. Smaller. The model already favoured apparel, so the gaps are small. It learns most from its surprises.
# 3. They are all zero. Those weights played no part in her scores, so they take no blame.
#
# </details>
#
# ## Checking a gradient
#
# A wrong gradient seldom causes an error message. The model just learns badly, and you are left wondering why. So people check their formula against the slow, sure method that we began with: nudge a weight, and see what the loss does.
#
# It is most accurate to nudge both ways. Call the weight $w$ and the nudge $h$, a tiny number such as 0.00001. From $w - h$ to $w + h$ is a run of $2h$, so:
#
# $$\text{slope} \approx \frac{L(w + h) - L(w - h)}{2h}$$
#
# Here $L(w + h)$ means the loss with that one weight raised by $h$, and all the others unchanged. This is called a **finite difference**. Try it on something familiar, with $h = 0.001$: how steep is $w^2$ at $w = 3$?

# %%
(3.001**2 - 2.999**2) / (2 * 0.001)

# %% [markdown]
# It is 6, give or take the computer's rounding, and no calculus was needed.
#
# Before you nudge a table of weights, beware of two traps. Writing `trial = W` makes no copy, so a change to `trial` would change `W` too. And an array of whole numbers drops anything after the decimal point:

# %%
whole = np.array([1, 2, 3])
whole[0] = 1.001
whole

# %% [markdown]
# The nudge vanished! `.astype(float)` avoids both traps. It makes a fresh copy that can hold decimals.

# %%
trial = whole.astype(float)
trial[0] = 1.001
trial, whole

# %% [markdown]
# ### Exercise: numerical_gradient
#
# Write `numerical_gradient(loss, W)`. Here `loss` is itself a function, like `her_loss`: give it a table of weights and it returns one number. Return an array with the shape of `W`, holding each weight's slope by finite differences. `W` may hold whole numbers, and must be unchanged afterwards. Do the nudging yourself, without SciPy's routines for it.
#
# You will want a loop over the rows, and inside it a loop over the columns. `rows, columns = W.shape` gives their counts, and `W[row, column]` is one weight.
#
# For example, `numerical_gradient(her_loss, W)` has rows close to `[1.996, -2.266, 0.27]` and `[0.665, -0.755, 0.09]`.
#
# Stuck? Run `hint("numerical_gradient")`, then `hint("numerical_gradient", 2)`.


# %%
def numerical_gradient(loss, W):
    """The slopes of the function `loss` at W, found by nudging one weight at a time."""
    ### BEGIN SOLUTION
    h = 0.00001
    rows, columns = W.shape
    slopes = np.zeros((rows, columns))
    for row in range(rows):
        for column in range(columns):
            up, down = W.astype(float), W.astype(float)
            up[row, column] += h
            down[row, column] -= h
            slopes[row, column] = (loss(up) - loss(down)) / (2 * h)
    return slopes
    ### END SOLUTION


# %% points=3
check(numerical_gradient)
### BEGIN HIDDEN TESTS
check(numerical_gradient, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Now for the moment of truth, on all four customers. For their average loss we borrow `log_loss`, which is what the machine-learning library scikit-learn calls cross-entropy.

# %%
from sklearn.metrics import log_loss


# %%
def average_loss(weights):
    return log_loss(Y, softmax(X @ weights, axis=1))


# %%
with lib.needs("gradient", "numerical_gradient"):
    figures.agreement(gradient(X, P, Y), numerical_gradient(average_loss, W))

# %% [markdown]
# Two quite different methods should give you the same six slopes. Nudging had to work out the loss twice for every weight, while the formula needed one matrix multiplication. So we *check* by nudging, and we *train* with the formula.
#
# ## Recap
#
# - The **gap** is predicted minus true, $P - Y$. Positive means that a class got too much probability.
# - A weight's **slope** is its feature × its class's gap, averaged over the customers.
# - The **gradient** is the table of all the slopes: $\nabla_W L = \frac{1}{n} X^\top (P - Y)$.
# - A step of **gradient descent** moves each weight against its slope, by an amount that the **learning rate** sets.
# - **Finite differences** check a gradient without calculus.
#
# One step helped. In [lesson 3](03_training_loop.ipynb) you will take hundreds, on real data.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 2`. `course progress` shows how far you have got.

# %% [markdown]
# ## Optional: why is it feature × gap?
#
# This is for readers who know a little calculus. Nothing later depends on it.
#
# Take one customer, with scores $z_1, \dots, z_K$ and true class $t$. Put softmax into the loss, and use the rule that the logarithm of a fraction is a difference:
#
# $$L = -\ln \frac{e^{z_t}}{e^{z_1} + \cdots + e^{z_K}} = \ln(e^{z_1} + \cdots + e^{z_K}) - z_t$$
#
# Now find the slope of $L$ for one score $z_k$, written $\partial L / \partial z_k$. The first term gives $e^{z_k}$ over the total, which is the probability $p_k$. The term that is taken away, $z_t$, gives 1 if $k$ is the true class and 0 if not, which is the one-hot entry $y_k$. So the slope for a score is the gap:
#
# $$\frac{\partial L}{\partial z_k} = p_k - y_k$$
#
# The weight $w_{jk}$, for feature $j$ and class $k$, touches only the score $z_k$. There it is multiplied by the feature $x_j$. The chain rule multiplies the two effects:
#
# $$\frac{\partial L}{\partial w_{jk}} = x_j (p_k - y_k)$$
#
# That is feature × gap.

# %% [markdown]
# ## Read further
#
# - 3Blue1Brown, [Gradient descent, how neural networks learn](https://www.3blue1brown.com/lessons/gradient-descent). Walking downhill, animated.
# - Stanford's CS231n notes, [Optimization](https://cs231n.github.io/optimization-1/). Slopes by nudging and by formula, and why people use one to check the other.

# %% [markdown] tags=["glossary"]
# - **slope**: How much the loss changes for each unit of a small change in one weight.
# - **gap**: The predicted probability minus the true one-hot entry.
# - **gradient**: The table of the slopes of all the weights.
# - **transpose**: A table with its rows turned into columns.
# - **learning rate**: The number that sets the size of each step downhill.
# - **gradient descent**: Lowering the loss by moving every weight a little against its slope, again and again.
# - **finite difference**: A slope measured by nudging a weight and seeing how the loss changes.
