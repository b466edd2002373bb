# %% [markdown]
# # Lesson 9: Regularisation, mini-batches and validation
#
# Two models learn from the same 200 examples. One gets all 200 right. The other gets 44 of them wrong. By the middle of this lesson you will much prefer the second, and know how to make it.
#
# You will be able to:
#
# - say where the cross-entropy loss comes from, and compute it safely;
# - *see* a model overfit, and cure it with a **penalty**;
# - choose a setting on a **validation set**, without fooling yourself;
# - train in **mini-batches**, as every large model is trained;
# - find the bugs in a training loop that runs without an error.
#
# The exercises are larger from here on. Allow about two hours, in two sittings: we mark a good place to stop.

# %%
import numpy as np
from scipy.special import rel_entr, softmax

import lib
from autograder import check, hint
from lib.figures import digits as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.090, not 9.00305732e-02

# %% [markdown]
# ## Where the loss comes from
#
# In lesson 1 we chose $-\ln p$ as our loss because it had the right shape. We are about to tamper with it, so let's first see the real reason.
#
# Four customers walk into our shop. They buy from **apparel, apparel, home** and **accessories**. That morning, three of the staff had each given their probabilities for any customer:
#
# | | apparel | home | accessories |
# |---|---|---|---|
# | Ann | 1/3 | 1/3 | 1/3 |
# | Ben | 0.5 | 0.25 | 0.25 |
# | Cat | 0.8 | 0.1 | 0.1 |

# %%
lib.guess("Who gave the best chance to what really happened?", "Ann", "Ben", "Cat")

# %% [markdown]
# The customers don't influence each other, so the chance of all four purchases is their four chances multiplied together.

# %%
print(f"Ann: {1 / 3 * 1 / 3 * 1 / 3 * 1 / 3:.4f}")
print(f"Ben: {0.5 * 0.5 * 0.25 * 0.25:.4f}")
print(f"Cat: {0.8 * 0.8 * 0.1 * 0.1:.4f}")

# %% [markdown]
# Ben did. Cat backed the right favourite, but she left too little for the other two. The probability that a model gives to the labels that we really saw is called its **likelihood**. It suggests a rule for training: *choose the weights that make the observed labels likeliest.*
#
# Now try a busy day, with 2,000 customers in the same mix. `np.prod` multiplies a list's numbers together.

# %%
bens = [0.5, 0.5, 0.25, 0.25] * 500
cats = [0.8, 0.8, 0.1, 0.1] * 500
print(np.prod(bens), np.prod(cats))

# %% [markdown]
# Neither is really zero. But NumPy's numbers can't go below about $10^{-324}$, and anything smaller becomes 0. This is **underflow**, and now we can't tell who is better.
#
# Logarithms rescue us, because they turn multiplying into adding: $\ln(ab) = \ln a + \ln b$. And a larger number always has a larger logarithm, so the winner stays the winner.

# %%
print(np.log(bens).sum().round(), np.log(cats).sum().round())

# %% [markdown]
# Ben is ahead again. Now flip the sign, so that lower is better, and divide by the number of customers $n$, so that busy days and quiet days compare:
#
# $$-\frac{1}{n} \ln(p_1 \times p_2 \times \cdots \times p_n) = \text{the average of } -\ln p$$
#
# Here $p_1$ is the probability given to the first customer's true class, and so on. The right-hand side is our old friend. **Lowering the cross-entropy is the same as raising the likelihood.**
#
# ### Straight from scores to logs
#
# One trap is left. A single probability can underflow too, if its score is far behind.

# %%
with np.errstate(divide="ignore"):  # we know this will go wrong, so spare us the warning
    print(np.log(softmax([1000, 0, -1000])))

# %% [markdown]
# The true logs are 0, −1000 and −2000, which are quite ordinary numbers. We lost them on the way, by passing through probabilities too small to store. So don't pass through them. Take the log of the softmax formula with algebra, where dividing becomes subtracting and $\ln$ undoes the exponential:
#
# $$\ln p_k = \ln \frac{e^{z_k}}{e^{z_1} + \cdots + e^{z_K}} = z_k - \ln(e^{z_1} + \cdots + e^{z_K})$$
#
# As before, $z_k$ is the score of class $k$, out of $K$ classes. The sum can still overflow, but you know a cure for that from lesson 1.
#
# ### Exercise: log_softmax
#
# Write `log_softmax(scores)`. It takes an $(n, K)$ array of scores, and returns the $(n, K)$ array of the natural logs of their softmax probabilities, row by row. The logs must come out right however high, low or far apart the scores are. Leave `scores` unchanged, and don't call a library's `log_softmax`.
#
# For example, `log_softmax(np.array([[2, 1, 0], [1000, 0, -1000]]))` has the rows `[-0.408, -1.408, -2.408]` and `[0, -1000, -2000]`.
#
# Stuck? Run `hint("log_softmax")` in a new cell, then `hint("log_softmax", 2)`.


# %%
def log_softmax(scores):
    """The (n, K) logs of the softmax probabilities, even for extreme (n, K) scores."""
    ### BEGIN SOLUTION
    shifted = scores - scores.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    ### END SOLUTION


# %% points=2
check(log_softmax)
### BEGIN HIDDEN TESTS
check(log_softmax, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# This is why the big machine-learning libraries compute the loss from scores, and not from probabilities. Today's scores are modest, so we can go on using `softmax` and `rel_entr`, as in lesson 3.
#
# Notice what the likelihood asks for: *believe the labels, every one, as firmly as you can.* What if some of them are wrong?
#
# ## Reading postcodes
#
# Our shop wants a machine to read the handwritten postcodes on returned parcels. That makes ten classes, the digits 0 to 9. We have 1,797 small pictures of real handwriting. (They come with scikit-learn, and were collected by E. Alpaydin and C. Kaynak.)
#
# A picture is 8 pixels by 8, so it has 64 features. Each is an amount of ink, which we have divided by 16 so that it runs from 0 to 1. We deal the pictures into three piles:
#
# | Pile | Pictures | What it is for |
# |---|---|---|
# | **training** | 200 | Learning the weights |
# | **validation** | 400 | Comparing models, as often as we like |
# | **test** | 1,197 | One final exam. Until then, we don't look. |
#
# Real labels are typed by tired people. To imitate that, **we have redrawn a fifth of the training labels at random**. Three of those 40 came out right by chance, which leaves 37 wrong. The other two piles keep their true labels.

# %%
from lib.data.digits import all_digits, deal_digits

(X_train, Y_train), (X_val, Y_val), (X_test, Y_test) = deal_digits()
X_train.shape, Y_train.shape

# %%
figures.labelled(X_train[35:45], Y_train[35:45], redrawn=5)

# %% [markdown]
# The model isn't told which labels to distrust. As usual, $X$ is $(n, d)$, the one-hot labels $Y$ are $(n, K)$, and the weights $W$ are $(d, K)$. We do without an intercept today, so there are 64 × 10 = 640 weights, for only 200 pictures.
#
# Here are two helpers. `fit` has scikit-learn find the weights. Its `strength` is the subject of this lesson, and for now we set it to almost nothing: `1e-6`, or 0.000001.

# %%
from sklearn.linear_model import LogisticRegression


def fit(X, Y, strength):
    C = 1 / (len(X) * strength)
    model = LogisticRegression(C=C, fit_intercept=False, solver="newton-cg", tol=1e-9)
    return model.fit(X, Y.argmax(axis=1)).coef_.T


def accuracy(X, Y, W):
    return float(np.mean((X @ W).argmax(axis=1) == Y.argmax(axis=1)))


# %%
lib.guess(
    "37 of the 200 training labels are wrong. How many of the 200 will the model agree with?",
    "About 160, as nonsense can't be learned",
    "About 180",
    "All 200",
)

# %%
W_free = fit(X_train, Y_train, 1e-6)
print(f"training:   {accuracy(X_train, Y_train, W_free):.2f}")
print(f"validation: {accuracy(X_val, Y_val, W_free):.2f}")

# %% [markdown]
# All 200, nonsense included! And on pictures that it hasn't seen, it gets barely half right. This is **overfitting**, and for once we can look at it.
#
# Each class has one weight for each pixel, so its 64 weights make a picture too. Ink on a **red** pixel raises that class's score, and ink on a **blue** one lowers it. We might hope that the weights for 0 look like a 0.

# %%
figures.weights(W_free, "With almost no penalty, the weights look like static")

# %% [markdown]
# Look at the scale, too: some weights are beyond 15 in size. One of the zeros above is labelled 7. To agree with that, the model has to seize on a few pixels where that one picture differs from the other zeros, and give them enormous weights. Then any new picture with a stray mark there is misread.
#
# ## Make large weights cost something
#
# If memorising takes large weights, let's charge for them. Square every weight, add them all up, and put that on the bill:
#
# $$\text{penalised loss} = L + \frac{\lambda}{2} \times (\text{the sum of all the squared weights})$$
#
# $L$ is the average loss, as always. The Greek letter $\lambda$ ("lambda") is the **strength** of the penalty, a number that we choose. The half is only there to keep the slope tidy.
#
# Now a weight has to earn its keep. One that helps with twenty sevens is worth its price, and one that rescues a single odd picture isn't. Holding a model back like this is called **regularisation**. This kind goes by the names *L2*, *ridge* and *weight decay*.


# %%
def penalised_loss(X, Y, W, strength):
    P = softmax(X @ W, axis=1)
    return rel_entr(Y, P).sum() / len(X) + strength / 2 * np.sum(W**2)


# %% [markdown]
# To go downhill on this, we need its slopes. The slope of a sum is the sum of the slopes, and lesson 2 gave us those of $L$: $\frac{1}{n} X^\top (P - Y)$. That leaves the penalty.
#
# Let's find its slope the way we found our very first one, with a nudge. At strength 0.1, a single weight $w$ pays $0.05 \, w^2$.

# %%
for w in [3, 30, -3, 0]:
    rise = 0.05 * (w + 0.000001) ** 2 - 0.05 * w**2
    print(f"weight {w:2}: slope {rise / 0.000001:4.1f}")

# %% [markdown]
# Do you see the rule? Each weight's slope depends on that weight alone, and has the same sign. We step *against* the slope, so every step pulls every weight towards zero, and the largest hardest.
#
# ### Exercise: penalised_gradient
#
# Write `penalised_gradient(X, P, Y, W, strength)`. It returns the $(d, K)$ slopes of the penalised loss. `X` is $(n, d)$, the probabilities `P` and the labels `Y` are $(n, K)$, and `W` is a $(d, K)$ array of floats. Every weight is penalised. Leave the four arrays as they were.
#
# For example, here is lesson 2's customer, whose slopes had the rows `[1.995, -2.265, 0.27]` and `[0.665, -0.755, 0.09]`.
#
# ```python
# penalised_gradient(
#     np.array([[3, 1]]), np.array([[0.665, 0.245, 0.090]]), np.array([[0, 1, 0]]),
#     np.array([[0.5, 0.5, 0], [0.5, -0.5, 0]]), 0.1,
# )
# ```
#
# At this strength of 0.1, they become `[2.045, -2.215, 0.27]` and `[0.715, -0.805, 0.09]`.
#
# Stuck? Run `hint("penalised_gradient")`, then `hint("penalised_gradient", 2)`.


# %%
def penalised_gradient(X, P, Y, W, strength):
    """The (d, K) slopes of the average loss plus the penalty."""
    ### BEGIN SOLUTION
    return X.T @ (P - Y) / len(X) + strength * W
    ### END SOLUTION


# %% points=3
check(penalised_gradient)
### BEGIN HIDDEN TESTS
check(penalised_gradient, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# At work there is no `check`, so test every new gradient by **finite differences**. Nudge one weight, here that of pixel 20 for the digit 3, and see whether the loss moves as your formula says.

# %%
with lib.needs("penalised_gradient"):
    P_free = softmax(X_train @ W_free, axis=1)
    by_formula = penalised_gradient(X_train, P_free, Y_train, W_free, 0.1)
    print(f"your formula: {np.asarray(by_formula)[20, 3]:.5f}")
    nudge = np.zeros((64, 10))
    nudge[20, 3] = 0.00001
    above = penalised_loss(X_train, Y_train, W_free + nudge, 0.1)
    below = penalised_loss(X_train, Y_train, W_free - nudge, 0.1)
    print(f"measured:     {(above - below) / 0.00002:.5f}")

# %% [markdown]
# Now put it in lesson 3's loop, at strength 0.01, and compare the outcome with scikit-learn's.

# %%
with lib.needs("penalised_gradient"):
    W_yours = np.zeros((64, 10))
    for _ in range(1500):  # with a learning rate of 1
        P_yours = softmax(X_train @ W_yours, axis=1)
        W_yours = W_yours - penalised_gradient(X_train, P_yours, Y_train, W_yours, 0.01)
    P_theirs = softmax(X_train @ fit(X_train, Y_train, 0.01), axis=1)
    print(f"The probabilities differ by at most {abs(P_yours - P_theirs).max():.10f}")

# %% [markdown]
# They should differ by less than a millionth. So `LogisticRegression` has been adding this penalty since lesson 4. Its dial, `C`, just turns the other way: $C = 1 / (n \lambda)$, so **a small `C` is a strong penalty**.
#
# Two things were easy today that won't be on your own table.
#
# - **Spare the intercept.** We have none, so we penalise every weight. scikit-learn leaves its intercepts out of the penalty, as they only say how common each class is. With a column of ones, your gradient would shrink them too, and the two models would differ.
# - **Scale the features first.** The penalty charges for a weight's size, and that depends on its feature's units. Measure a length in kilometres instead of metres, and it needs a weight 1,000 times as large, at a million times the price. Our pixels all run from 0 to 1, so they pay alike. Otherwise, put a `StandardScaler` in front.
#
# ### Play
#
# This slider trains the model with *your* gradient.

# %%
lib.guess(
    "As the penalty grows from almost nothing to very strong, the validation accuracy will…",
    "Keep rising",
    "Rise, and then fall",
    "Keep falling",
)

# %% [markdown]
# 1. Move the slider to the right, a stop at a time. When does the static turn into strokes of a pen?
# 2. Where is the validation accuracy best? What is odd about the training accuracy there?
# 3. Go all the way to 1. The pictures still look tidy, so what has gone wrong? Look at the scale.

# %%
with lib.needs("penalised_gradient"):
    figures.play_with_strength(penalised_loss, penalised_gradient, X_train, Y_train, X_val, Y_val)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. It begins at about 0.01, and is plain at 0.1. Look for the 0, red round a blue hole, and for the 1 and the 3.
# 2. At 0.01, where it is 0.88. The training accuracy is *lower*, at 0.78: it gets 44 of the 200 "wrong". But most of those are labels that we spoilt. The model has stopped believing them.
# 3. The weights are all tiny. The model can afford little more than a faint average of each digit, which is too crude to tell similar digits apart. It does badly on both piles, and that is called **underfitting**.
#
# </details>
#
# ## Let the validation set choose
#
# Training finds the weights, but it can't find the strength. Ask the training pile, and it will always vote for no penalty at all. A setting that must be chosen from outside like this is a **hyperparameter**. The learning rate is another, and so is the depth of a tree.
#
# You have just chosen one by hand: try a value, train on one pile, and score on the other. Now make that automatic.
#
# ### Exercise: choose_strength
#
# Write `choose_strength(fit, X_train, Y_train, X_val, Y_val, strengths)`. For each number in the list `strengths`, train on the training pile and measure the **accuracy** on the validation pile. `fit(X, Y, strength)` returns $(d, K)$ weights, like our helper above. The labels are one-hot rows. Return three things:
#
# 1. the strength with the highest validation accuracy. **If several tie, take the strongest penalty**, as it makes the simpler model;
# 2. the weights that `fit` gave for that strength;
# 3. a list of all the validation accuracies, in the order of `strengths`.
#
# `strengths` may come in any order, and must be left as it is. You may use `accuracy` from above.
#
# For example, if the strengths `[0.1, 1, 0.001, 10]` score `[0.9, 0.9, 0.7, 0.4]`, you return 1, the weights for strength 1, and those four scores.
#
# Stuck? Run `hint("choose_strength")`, then `hint("choose_strength", 2)`.


# %%
def choose_strength(fit, X_train, Y_train, X_val, Y_val, strengths):
    """(the best strength, its weights, every strength's validation accuracy)."""
    ### BEGIN SOLUTION
    best, best_W, best_score = None, None, -np.inf
    scores = []
    for strength in strengths:
        W = fit(X_train, Y_train, strength)
        predicted = (X_val @ W).argmax(axis=1)
        score = np.mean(predicted == Y_val.argmax(axis=1))
        scores.append(score)
        if score > best_score or (score == best_score and strength > best):
            best, best_W, best_score = strength, W, score
    return best, best_W, scores
    ### END SOLUTION


# %% points=4
check(choose_strength)
### BEGIN HIDDEN TESTS
check(choose_strength, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# We have no idea of the right size beforehand, so each candidate is ten times the one before.

# %%
candidates = [1e-6, 1e-5, 1e-4, 0.001, 0.01, 0.1, 1]
on_training = [accuracy(X_train, Y_train, fit(X_train, Y_train, s)) for s in candidates]

# %%
with lib.needs("choose_strength"):
    chosen, W_chosen, on_val = choose_strength(fit, X_train, Y_train, X_val, Y_val, candidates)
    figures.validation_curve(candidates, on_training, on_val, chosen)

# %% [markdown]
# This is a **validation curve**, and it tells you which way to turn the dial. Training far above validation means overfitting: strengthen the penalty. Both low means underfitting: weaken it.
#
# ### Why keep a third pile?
#
# The winner scored 0.88 on pictures that it never trained on. Isn't that a fair exam? To find out, let's hold a contest between 1,000 models that are all useless. Each just names a digit at random, for each of 40 pictures.

# %%
lib.guess("Each should get 1 in 10 right. What will the winner score?", "0.1", "0.15", "0.3")

# %%
wild_guesses = np.random.RandomState(0).randint(10, size=(1000, 40))
print(np.mean(wild_guesses == Y_val[:40].argmax(axis=1), axis=1).max())

# %% [markdown]
# Three times what it deserves, and on new pictures it would be back to 0.1. **A winner is partly good and partly lucky**, and the score that made it the winner includes the luck. The more candidates and the fewer pictures, the more luck there is.
#
# So we keep one pile that has had no say in any choice. Our choice is made, and we may now open it, once.

# %%
with lib.needs("choose_strength"):
    chosen, W_chosen, on_val = choose_strength(fit, X_train, Y_train, X_val, Y_val, candidates)
    print(f"test accuracy at strength {chosen}: {accuracy(X_test, Y_test, W_chosen):.2f}")

# %% [markdown]
# The figure to report is 0.87. With only seven candidates and 400 pictures, there wasn't much luck to lose. But if we now went back and tuned until this number rose, the test pile would have become a second validation pile, and we would have no exam left.
#
# ### The same search, ready-made
#
# What if you can't spare a validation pile? Use cross-validation, from lesson 8, so that each fifth of the training pile takes a turn. scikit-learn's `GridSearchCV` does that for every candidate, and then trains the winner on all the rows that it was given.

# %%
from sklearn.model_selection import GridSearchCV

grid = {"C": [50, 5, 0.5, 0.05, 0.005]}  # with 200 rows, the strengths 0.0001 to 1
search = GridSearchCV(LogisticRegression(fit_intercept=False, solver="newton-cg"), grid, cv=5)
search.fit(X_train, Y_train.argmax(axis=1)).best_params_

# %% [markdown]
# That is a strength of 1 / (200 × 0.5) = 0.01. It found the same answer from the 200 spoilt labels alone.
#
# ### Was it just this deal?
#
# Let's deal the piles afresh ten times, and average what happens on the pictures held back. We will also try leaving the labels alone. Nothing gets chosen here: we are only watching.

# %%
import pandas as pd


def ten_deals(redrawn, strength):
    results = []
    for seed in range(10):
        training, _, held_back = deal_digits(seed, redrawn)
        W = fit(*training, strength)  # the * unpacks a pair into X and Y
        loss = penalised_loss(*held_back, W, 0)  # at strength 0, this is the plain loss
        results.append([accuracy(*training, W), accuracy(*held_back, W), loss])
    return [redrawn, f"{strength:g}", *np.mean(results, axis=0).round(3)]


# %%
settings = [(40, 1e-6), (40, 0.01), (40, 1), (0, 1e-6), (0, 1e-4)]
headings = ["labels redrawn", "strength", "training accuracy", "held-back accuracy", "its loss"]
deals = pd.DataFrame([ten_deals(*setting) for setting in settings], columns=headings)
deals

# %% [markdown]
# With spoilt labels, the right penalty lifts the accuracy from 0.65 to 0.89, and too much drops it to 0.60.
#
# With clean labels, in the last two rows, the accuracy hardly moves. But the loss falls from 0.34 to 0.24. The model makes about as many mistakes, and is less cocksure about them. Lesson 10 shows what that is worth.
#
# ### Written answer: a colleague's report
#
# A colleague writes: "My first postcode reader got 100% of its training pictures right, but only 60% of the test set. So I tried 300 settings of the penalty, and the best gets 93% of the test set. We can promise the warehouse 93%. One worry: it now gets only 85% of the training pictures right, so I may have broken something."
#
# Reply in four to six sentences. What was wrong with the first model, and how did the penalty help? Is the 85% a worry? Can you promise 93%, and what would you do to get a figure that you *can* promise?
#
# Click the cell below, press **Enter**, and replace its text with your answer. Press **Shift+Enter** when you have finished.

# %% [markdown] written="colleagues_report" points=3
# ### BEGIN SOLUTION
# Your first model overfitted: it used large weights to memorise the quirks of its training pictures, and the penalty makes such weights too costly, so that only patterns shared by many pictures survive. The 85% is no worry, because a penalty always gives up some fit to the training pile, and some of those labels may well be wrong. What counts is how it does on new pictures. But we can't promise 93%, since you picked the best of 300 tries on the test set, and the winner's score includes its luck. Choose the setting on a validation set or by cross-validation. Then score that one model, once, on fresh pictures that had no say in the choice, and promise that figure.
#
# **Rubric**
#
# - **The first model** (1 point): names overfitting or memorising, and says that the penalty curbs it by keeping the weights small.
# - **The training score** (1 point): a lower training accuracy is the expected price of a penalty, and held-back accuracy is what matters.
# - **The promise** (1 point): 93% is optimistic because the test set chose the winner; choose on validation data, and measure once on untouched data.
# ### END SOLUTION

# %% [markdown]
# **This is a good place to stop for today.** When you come back, choose **Run → Run All Cells** (in Colab, **Runtime → Run all**), and carry on from here.
#
# ## Mini-batches
#
# Our loop reads every row before it takes one step. With a million rows, that is like asking the whole country before each small decision. An opinion poll would point nearly the same way.
#
# So take a handful of rows, a **mini-batch**. Work out the slopes from those alone, step, and take the next handful. One trip through all the rows is a **pass**, or *epoch*. The method is called **stochastic gradient descent**, where "stochastic" means "random".
#
# The rows are shuffled before each pass. Otherwise a file sorted by label would teach nothing but zeros, then nothing but ones. We shuffle the *row numbers*, so that each picture keeps its label.

# %%
dice = np.random.default_rng(3)  # the same seed, here 3, always gives the same shuffles
print(dice.permutation(7))
print(dice.permutation(7))

# %% [markdown]
# Then we cut the shuffled numbers into slices. `range(0, 7, 3)` counts in threes, and a slice that runs past the end just stops there.

# %%
shuffled = np.array([5, 6, 2, 1, 4, 3, 0])
for first in range(0, 7, 3):
    print(shuffled[first : first + 3])

# %% [markdown]
# Seven rows make two batches of three, and a short one that still deserves its step. An array of row numbers picks out those rows of a table, as in `X_train[shuffled]`.
#
# ### Exercise: train_in_batches
#
# Write `train_in_batches(X, Y, learning_rate, batch_size, passes, seed)`. `X` is $(n, d)$ and `Y` is $(n, K)$. Start from zero weights, with no penalty. In each of the `passes` passes:
#
# 1. Shuffle the rows afresh.
# 2. Cut them into batches of `batch_size` rows. Keep the short last batch, if there is one.
# 3. For each batch, take one step against the slopes of *that batch's average loss*.
# 4. After the last batch, note down the average loss over *all* $n$ rows.
#
# Return `W, losses`: the final $(d, K)$ weights, and a list with one loss for each pass. Shuffle in any way that you like. Make your dice from `seed`, a whole number, so that the same seed repeats a run and another seed deals other batches. Do use `softmax` and `rel_entr`, but no ready-made classifier, and leave `X` and `Y` as they were.
#
# For example, `train_in_batches(np.ones((3, 1)), np.array([[1, 0]] * 3), 1, 2, 1, 0)` makes one pass over three like rows, in batches of 2. Its first step takes `W` to `[[0.5, -0.5]]`, and its second to `[[0.769, -0.769]]`. `losses` is `[0.195]`.
#
# There are two checks. The first is for the steps and the losses. The second is for how you deal the batches.
#
# Stuck? Run `hint("train_in_batches")`, then `hint("train_in_batches", 2)`.


# %%
def train_in_batches(X, Y, learning_rate, batch_size, passes, seed):
    """Mini-batch descent from zero. Return the weights, and the loss after each pass."""
    ### BEGIN SOLUTION
    n, d = X.shape
    rng = np.random.default_rng(seed)
    W = np.zeros((d, Y.shape[1]))
    losses = []
    for _ in range(passes):
        order = rng.permutation(n)
        for start in range(0, n, batch_size):
            rows = order[start : start + batch_size]
            P = softmax(X[rows] @ W, axis=1)
            W = W - learning_rate * X[rows].T @ (P - Y[rows]) / len(rows)
        losses.append(rel_entr(Y, softmax(X @ W, axis=1)).sum() / n)
    return W, losses
    ### END SOLUTION


# %% points=4
check(train_in_batches, "steps")
### BEGIN HIDDEN TESTS
check(train_in_batches, "steps", secret="set by course init")
### END HIDDEN TESTS

# %% points=1
check(train_in_batches, "shuffling")
### BEGIN HIDDEN TESTS
check(train_in_batches, "shuffling", secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Time for a race, on all 1,797 pictures with their true labels, at learning rate 0.5. The finishing line is a loss of 0.3. A batch of 1,797 is just lesson 3's loop, and it needs 172 passes.

# %%
lib.guess("How many passes will batches of 32 need?", "Under 5", "About 50", "Over 172")

# %%
X_all, Y_all = all_digits()

# %%
with lib.needs("train_in_batches"):
    by_size = {
        "batches of 32": train_in_batches(X_all, Y_all, 0.5, 32, 20, 0)[1],
        "batches of 256": train_in_batches(X_all, Y_all, 0.5, 256, 60, 0)[1],
        "all 1,797 at once": train_in_batches(X_all, Y_all, 0.5, 1797, 200, 0)[1],
    }
    figures.race(by_size, "pass", finish=0.3)

# %% [markdown]
# About four passes, depending on your shuffle. Each reads the same 1,797 pictures, but takes 57 rough steps in place of one exact one, and a rough step is nearly as good.
#
# Why not batches of 1, then? A poll of one person is mostly noise, so the steps jitter. And a computer handles 32 rows at once almost as fast as it handles one. Most people settle between 32 and a few hundred.
#
# ## Three bugs
#
# There is a second cure for overfitting, and it is free. Weights start at zero and take time to grow, so a model learns the broad shapes first and the quirks later. Watch the validation loss as it trains, and keep the weights from the step where that was lowest. This is **early stopping**.
#
# Your colleague has written it. It runs without an error, and it has **three bugs**.


# %%
def colleagues_version(X, Y, X_val, Y_val, learning_rate, steps):
    W = np.zeros((X.shape[1], Y.shape[1]))
    best_W, best_step, best_loss = None, None, np.inf
    for step in range(1, steps + 1):
        P = softmax(X @ W, axis=1)
        W -= learning_rate * X.T @ (P - Y) / len(X_val)
        P_val = softmax(X_val @ W, axis=1)
        loss = rel_entr(Y_val, P_val).sum() / len(X_val)
        if loss < best_loss:
            best_W, best_step = W, step
    return best_W, best_step


# %% [markdown]
# Most bugs in machine learning are like these. Nothing crashes, and the model is just a little worse than it should be. Staring at the code seldom finds them. This does:
#
# 1. **Shrink the problem** until you know the right answer.
# 2. **Try one step** before you try many.
# 3. **Print** what you believe to be true, inside the loop.
# 4. **Mend one thing**, and run it again. One bug can hide another.
#
# Here is a problem small enough. There is one feature, always 1, and two classes. The only training row is of the first class, so the model grows ever surer of that. But only three of the four validation rows are, so the best weights are those that say about 0.75.

# %%
tiny = np.ones((1, 1)), np.array([[1, 0]]), np.ones((4, 1)), np.array([[1, 0]] * 3 + [[0, 1]])
colleagues_version(*tiny, learning_rate=0.5, steps=5)

# %% [markdown]
# And here is what *should* happen, at learning rate 0.5.
#
# | After step | `W` | The first class's probability | Validation loss |
# |---|---|---|---|
# | 1 | `[[0.250, -0.250]]` | 0.622 | 0.599 |
# | 2 | `[[0.439, -0.439]]` | 0.706 | 0.567 |
# | **3** | `[[0.586, -0.586]]` | 0.763 | **0.563** |
# | 4 | `[[0.704, -0.704]]` | 0.803 | 0.571 |
# | 5 | `[[0.802, -0.802]]` | 0.833 | 0.584 |
#
# ### Exercise: train_and_keep_best
#
# Copy the body of `colleagues_version` into the function below, in place of its `raise` line, and mend it.
#
# It should take `steps` steps of lesson 3's gradient descent on `X` and `Y`, from zero weights. After each step it measures the average loss on `X_val` and `Y_val`. It returns `best_W, best_step`: the weights as they were when that loss was lowest, and the number of that step, counting from 1.
#
# For example, `train_and_keep_best(*tiny, 0.5, 5)` should give `[[0.586, -0.586]]` and 3.
#
# Stuck? Run `hint("train_and_keep_best")`, then `hint("train_and_keep_best", 2)`.


# %%
def train_and_keep_best(X, Y, X_val, Y_val, learning_rate, steps):
    """The weights with the lowest validation loss, and the step (from 1) that led to them."""
    ### BEGIN SOLUTION
    W = np.zeros((X.shape[1], Y.shape[1]))
    best_W, best_step, best_loss = None, None, np.inf
    for step in range(1, steps + 1):
        P = softmax(X @ W, axis=1)
        W -= learning_rate * X.T @ (P - Y) / len(X)
        P_val = softmax(X_val @ W, axis=1)
        loss = rel_entr(Y_val, P_val).sum() / len(X_val)
        if loss < best_loss:
            best_W, best_step, best_loss = W.copy(), step, loss
    return best_W, best_step
    ### END SOLUTION


# %% points=3
check(train_and_keep_best)
### BEGIN HIDDEN TESTS
check(train_and_keep_best, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown] tags=["solution-only"]
# The slopes were averaged over the wrong pile's size. `best_loss` was never updated, so every step looked like a record. And `best_W = W` only gives the same array a second name, so `W -= ...` went on changing it. That last bug can't show until the second is mended.

# %% [markdown]
# Back to the 200 spoilt labels, with no penalty at all.

# %%
with lib.needs("train_and_keep_best"):
    W_early, stop = train_and_keep_best(X_train, Y_train, X_val, Y_val, 1, 600)
    figures.weights(W_early, f"Stopped at step {stop}, the weights are still small")
    print(f"validation accuracy: {accuracy(X_val, Y_val, W_early):.2f}")
    print(f"test accuracy:       {accuracy(X_test, Y_test, W_early):.2f}")

# %% [markdown]
# You should get step 167. Stopping there kept the weights small, much as the penalty did, and lifted the validation accuracy from 0.55 to 0.84.
#
# But that pile has just picked a winner from 600 steps, so its score may include some luck. The figure to report is the test pile's. This time that is 0.84 too, but we couldn't have known without looking. (Yes, we have opened that pile a second time. It stays a fair exam only as long as we choose nothing by it, not even between this model and the penalised one.)
#
# ## Stretch: momentum
#
# This part is optional, and carries no points.
#
# In the race, the full-batch loop took 172 small steps in much the same direction. A ball rolling downhill would have picked up speed. So keep a **velocity** $V$, a table of the same shape as $W$ that starts at zero. At each step, keep most of it and add the new slopes $G$. Then move by the velocity:
#
# $$V \leftarrow \beta V + G \qquad \text{and then} \qquad W \leftarrow W - \eta V$$
#
# The arrow means "becomes", and $\eta$ ("eta") is the learning rate. $\beta$ ("beta") is the **momentum**, the share of the velocity that is kept. Slopes that agree from step to step pile up, and slopes that zigzag cancel out.
#
# ### Exercise: train_with_momentum
#
# Write `train_with_momentum(X, Y, learning_rate, momentum, steps)`. Start from zero weights, use every row at each step, and add no penalty. Return `W, losses`, with the average loss after each step. (As in lesson 3, the loss before each step is accepted too.)
#
# For example, in `train_with_momentum(np.array([[1]]), np.array([[1, 0]]), 1, 0.9, 2)` the first step takes `W` to `[[0.5, -0.5]]`, and the second to `[[1.219, -1.219]]`. `losses` is `[0.313, 0.084]`.
#
# Stuck? Run `hint("train_with_momentum")`, then `hint("train_with_momentum", 2)`.


# %%
def train_with_momentum(X, Y, learning_rate, momentum, steps):
    """Gradient descent with momentum, from zero. Return the weights, and each step's loss."""
    ### BEGIN SOLUTION
    n, d = X.shape
    W = np.zeros((d, Y.shape[1]))
    velocity = np.zeros(W.shape)
    losses = []
    for _ in range(steps):
        P = softmax(X @ W, axis=1)
        velocity = momentum * velocity + X.T @ (P - Y) / n
        W = W - learning_rate * velocity
        losses.append(rel_entr(Y, softmax(X @ W, axis=1)).sum() / n)
    return W, losses
    ### END SOLUTION


# %% points=0
check(train_with_momentum)
### BEGIN HIDDEN TESTS
check(train_with_momentum, secret="set by course init")
### END HIDDEN TESTS

# %%
with lib.needs("train_with_momentum"):
    by_momentum = {
        f"momentum {beta}": train_with_momentum(X_all, Y_all, 0.5, beta, steps)[1]
        for beta, steps in [(0.9, 60), (0.5, 120), (0, 200)]
    }
    figures.race(by_momentum, "step", finish=0.3)

# %% [markdown]
# A momentum of 0.9 should get there in about a tenth of the steps. Mini-batches, momentum and weight decay, with a few refinements, are how large neural networks are trained.
#
# ## Recap
#
# - Lowering the cross-entropy makes the observed labels **likeliest**. Work in logs, because products underflow.
# - A model with many weights can memorise anything, even wrong labels. A **penalty** on the squared weights holds it back, and so does **early stopping**.
# - The **training** pile finds the weights, the **validation** pile chooses the settings, and the **test** pile is opened once.
# - **Mini-batches** take many rough steps for the price of one exact one. Shuffle for every pass.
# - Code that runs may still be wrong. Try it on a problem so small that you know the answer.
#
# So far, every mistake has counted the same. In [lesson 10](10_costs_and_calibration.ipynb) some classes are rare, and some mistakes are dear.

# %% [markdown]
# ## Read further
#
# - James, Witten, Hastie, Tibshirani and Taylor, [*An Introduction to Statistical Learning*](https://www.statlearning.com/), chapter 5 and section 6.2. Validation, and penalties, including one that sets weights to exactly zero.
# - Andrej Karpathy, [A Recipe for Training Neural Networks](https://karpathy.github.io/2019/04/25/recipe/). How to catch the bugs that raise no error.
# - Gabriel Goh, [Why Momentum Really Works](https://distill.pub/2017/momentum/). Play with its sliders, even if you skip its algebra.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 9`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **likelihood**: The probability that a model gives to all the labels that were observed.
# - **underflow**: What happens when a number is too small for the computer, and becomes 0.
# - **regularisation**: Holding a model back from overfitting, such as by a penalty on large weights.
# - **underfitting**: Being held back so much that even the training examples are predicted badly.
# - **hyperparameter**: A setting that you choose and training doesn't, such as the strength of a penalty.
# - **validation set**: Examples that are kept from training, and used to choose among settings.
# - **mini-batch**: A small share of the examples, from which one step's gradient is worked out.
# - **stochastic gradient descent**: Gradient descent on mini-batches, taken in a random order.
# - **early stopping**: Keeping the weights from the step at which the validation loss was lowest.
# - **momentum**: Stepping along a running total of the gradients, in which the older ones fade.
