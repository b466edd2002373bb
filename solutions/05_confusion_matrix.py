# %% [markdown]
# # Lesson 5: The confusion matrix
#
# "The model is right 80% of the time." Is that good news? It depends on what happens in the other 20%. Perhaps the mistakes are harmless. Perhaps they are all your best customers.
#
# One small table shows where the mistakes go. By the end of this lesson you will be able to:
#
# - build a **confusion matrix**, and read its rows, columns and diagonal;
# - work out each class's **recall** and **precision**, and say which one a job calls for;
# - spot three common troubles in any classifier at a glance.
#
# Allow about 50 minutes. Run each cell with **Shift+Enter**, starting with the one below.

# %%
import numpy as np

import lib
from autograder import check, hint
from lib.figures import confusion as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.667, not 0.66666667

# %% [markdown]
# ## Ten messages
#
# Your shop gets messages, and a model sends each one to a team: **sales**, **support** or **billing**. Those are the three **classes**. Here are ten made-up messages. For each we have its **true** label, the team it should have gone to, and the label that the model **predicted**.

# %%
classes = ["sales", "support", "billing"]
messages = [  # the text, the true label, the predicted label
    ("I was charged twice", "billing", "billing"),
    ("My parcel never came", "support", "support"),
    ("Can I get a price for 200 lamps?", "sales", "billing"),
    ("Please resend my invoice", "billing", "billing"),
    ("The checkout page freezes", "support", "billing"),
    ("Where is my refund?", "billing", "billing"),
    ("Do you sell to hotels?", "sales", "sales"),
    ("My card has expired", "billing", "billing"),
    ("The zip is broken", "support", "support"),
    ("The tax looks wrong", "billing", "billing"),
]
true = np.array([message[1] for message in messages])
predicted = np.array([message[2] for message in messages])

# %% [markdown]
# Which did the model get right? On NumPy arrays, `==` compares entry by entry.

# %%
print(true == predicted)

# %% [markdown]
# Python counts `True` as 1 and `False` as 0, so the average of these is the share that are right: the **accuracy**.

# %%
print((true == predicted).mean())

# %% [markdown]
# Eight out of ten. To judge that, we need the **baseline**: the accuracy of always guessing the commonest class. Five of the ten messages are about billing, so the baseline is 0.5, and 0.8 looks good.
#
# But the sales team is grumbling. Why?
#
# ## Count every kind of mistake
#
# Take a pencil, and draw a grid with a **row for each true class** and a **column for each predicted class**. Go through the messages, and make a tally mark for each. After the first three, your grid looks like this:
#
# | | predicted sales | predicted support | predicted billing |
# |---|:-:|:-:|:-:|
# | **truly sales** | | | 1 |
# | **truly support** | | 1 | |
# | **truly billing** | | | 1 |
#
# Finish the other seven before you go on.

# %%
lib.guess(
    "What is in the bottom row of your grid, for the messages that are truly billing?",
    "0, 0, 5",
    "1, 1, 5",
    "0, 0, 7",
)

# %%
counts = np.array([[1, 0, 1], [0, 2, 1], [0, 0, 5]])
figures.matrix(counts, classes, "Both mistakes went to billing")

# %% [markdown]
# This is the **confusion matrix**. It shows which classes the model confuses with which. There are three ways to read it.
#
# - **Along a row:** where did this class's messages go? Of the two sales messages, one reached sales and one went to billing. No wonder they grumble: they lost half of their leads.
# - **Down a column:** what landed in this team's inbox? Billing got its own five, and two strays.
# - **Down the diagonal,** the framed squares from top left to bottom right: these are the right answers. Everything else is a mistake.
#
# In code, the row comes first and the column second, both counted from 0. How many were truly sales (row 0) but predicted billing (column 2)?

# %%
print(counts[0, 2])

# %% [markdown]
# And the other way round, truly billing but predicted sales?

# %%
print(counts[2, 0])

# %% [markdown]
# So the order matters. Some books and programs put the true classes in the columns, so always read the axes first. Here, as in scikit-learn, **rows are true and columns are predicted**.
#
# To get from a label to its row or column, ask the list of classes where that label is.

# %%
classes.index("billing")

# %% [markdown]
# ### Exercise: confusion_counts
#
# Write `confusion_counts(true, predicted, classes)`. It takes the true labels, the predicted labels, and a list of the classes. With $K$ classes, it returns an array of counts of shape $(K, K)$: that is, $K$ rows and $K$ columns.
#
# Rows are true and columns are predicted, both in the order of `classes`. A class gets its row and its column even if it never turns up. Labels may be strings or integers, and your function should take them in lists or in NumPy arrays, leaving either unchanged. Do the counting yourself, rather than calling scikit-learn's `confusion_matrix`.
#
# For example, `confusion_counts(["b", "b", "a"], ["a", "a", "a"], ["b", "a"])` has the rows `[0, 2]` and `[0, 1]`.
#
# Stuck? Run `hint("confusion_counts")` in a new cell, then `hint("confusion_counts", 2)`.


# %%
def confusion_counts(true, predicted, classes):
    """A (K, K) array of counts: rows are true classes, columns are predicted classes."""
    ### BEGIN SOLUTION
    position = {name: k for k, name in enumerate(classes)}
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    for truth, prediction in zip(true, predicted):
        counts[position[truth], position[prediction]] += 1
    return counts
    ### END SOLUTION


# %% points=3
check(confusion_counts)
### BEGIN HIDDEN TESTS
check(confusion_counts, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Does your function agree with your pencil? (`lib.needs` only makes a cell wait politely until your function is ready.)

# %%
with lib.needs("confusion_counts"):
    print(confusion_counts(true, predicted, classes))

# %% [markdown]
# ## Two questions for every class
#
# The head of billing asks: *"Of the messages that were meant for us, what share did we get?"*
#
# That is the class's **recall**. It is about the class's **row**.
#
# $$\text{recall} = \frac{\text{right answers for this class}}{\text{all that truly are this class}}$$
#
# Billing's row is (0, 0, 5), so its recall is 5 out of 5. Perfect!

# %%
lib.guess(
    "A broken model sends every single message to billing. What is billing's recall then?",
    "0",
    "0.5",
    "1",
)

# %%
all_to_billing = np.array([[0, 0, 2], [0, 0, 3], [0, 0, 5]])
figures.matrix(all_to_billing, classes, "The broken model fills one column")

# %% [markdown]
# Still a perfect 1, as billing gets all five of its messages, along with everybody else's. Recall alone is easy to fool. So the head of billing has a second question: *"Of the messages that we got, what share were really for us?"*
#
# That is the class's **precision**. It is about the class's **column**.
#
# $$\text{precision} = \frac{\text{right answers for this class}}{\text{all that were predicted to be this class}}$$
#
# In our own matrix, billing's column is (1, 1, 5).

# %%
round(5 / (1 + 1 + 5), 3)

# %%
figures.row_and_column(counts, classes, "billing")

# %% [markdown]
# The top of the fraction is the same both times. Only the bottom differs. **Low recall means that a class gets missed. Low precision means false alarms.**
#
# Work out both for sales, by hand. You should find that it is billing's opposite: what it gets is right, but it misses a lot.
#
# NumPy can do all the classes at once. Here are the pieces, on a small table. `np.diag` picks out the diagonal, and `.sum` adds up along the **axis** that you name.

# %%
table = np.array([[1, 2], [30, 40]])
print("the diagonal:       ", np.diag(table))
print("each row's total:   ", table.sum(axis=1))
print("each column's total:", table.sum(axis=0))

# %% [markdown]
# Dividing one array by another goes entry by entry. But what if a total is 0?

# %%
with np.errstate(invalid="ignore"):  # spare us NumPy's warning about 0 / 0
    print(np.array([3, 0]) / np.array([4, 0]))

# %% [markdown]
# `nan` means "not a number". It is a fair answer: if a team got no messages, then "what share were right?" has none. Many programs report 0 there instead, and you may do either.
#
# ### Exercise: recall_per_class
#
# Write `recall_per_class(counts)`. It takes a $(K, K)$ confusion matrix, as a NumPy array with the true classes in its rows. It returns a flat array of $K$ numbers: each class's recall. Where there is nothing to divide by, give 0 or `nan`, which you type as `np.nan`. A warning from NumPy does no harm.
#
# Work it out from `counts`, without scikit-learn's metrics. Don't round, and leave `counts` itself unchanged.
#
# For example, `recall_per_class(np.array([[3, 1], [2, 2]]))` is `[0.75, 0.5]`.
#
# Stuck? Run `hint("recall_per_class")`, then `hint("recall_per_class", 2)`.


# %%
def recall_per_class(counts):
    """For each class, the share of its true members that the model found."""
    ### BEGIN SOLUTION
    with np.errstate(invalid="ignore"):
        return np.diag(counts) / counts.sum(axis=1)
    ### END SOLUTION


# %% points=2
check(recall_per_class)
### BEGIN HIDDEN TESTS
check(recall_per_class, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# ### Exercise: precision_per_class
#
# Write `precision_per_class(counts)`. It takes the same kind of matrix, and returns a flat array of $K$ numbers: each class's precision. For a class that was never predicted, give 0 or `nan`. As before, don't use scikit-learn's metrics, round, or change `counts`.
#
# For example, `precision_per_class(np.array([[3, 1], [2, 2]]))` is about `[0.6, 0.667]`.
#
# Stuck? Run `hint("precision_per_class")`, then `hint("precision_per_class", 2)`.


# %%
def precision_per_class(counts):
    """For each class, the share of the predictions of that class that were right."""
    ### BEGIN SOLUTION
    with np.errstate(invalid="ignore"):
        return np.diag(counts) / counts.sum(axis=0)
    ### END SOLUTION


# %% points=2
check(precision_per_class)
### BEGIN HIDDEN TESTS
check(precision_per_class, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Here are your two functions on the ten messages.

# %%
with lib.needs("recall_per_class", "precision_per_class"):
    figures.recall_and_precision(recall_per_class(counts), precision_per_class(counts), classes)

# %% [markdown]
# At work, you can have scikit-learn print the same numbers. Give it the true labels first: swap the two, and recall and precision silently trade places.

# %%
from sklearn.metrics import classification_report

# %%
print(classification_report(true, predicted, labels=classes))

# %% [markdown]
# The **f1-score** blends precision and recall into one number, which is high only if both are. The column headed **support** has nothing to do with our support team: it is each row's total. The last two lines average over the classes, first equally and then by their size.
#
# ## Three things to look for
#
# Now for real models on real data, from three small collections that come with scikit-learn, by way of the UCI Machine Learning Repository. We will give each model too little to go on, so that it has mistakes to show us.
#
# The two helpers below follow the recipe of lesson 4, and you needn't study them. They hold back 30% of the examples as a **test set**, train a model (softmax regression) on the rest, and return the test set's true and predicted labels. scikit-learn's `confusion_matrix` then does the counting.

# %%
from sklearn.datasets import load_digits, load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler


# %%
def train_and_hold_back(X, y):
    """A model trained on the features X and labels y, and the test set that it hasn't seen."""
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.3, stratify=y, random_state=1
    )
    scaler = StandardScaler().fit(X_train)
    model = LogisticRegression().fit(scaler.transform(X_train), y_train)
    return model, scaler.transform(X_test), y_test


def true_and_predicted(X, y):
    model, X_test, y_test = train_and_hold_back(X, y)
    return y_test, model.predict(X_test)


# %% [markdown]
# ### 1. A class that is almost never predicted
#
# These Italian wines come from three kinds of grape. We tell our model just one thing about each wine: how much magnesium is in it.

# %%
wine = load_wine(as_frame=True)
true_grapes, predicted_grapes = true_and_predicted(wine.data[["magnesium"]], wine.target)
wine_counts = confusion_matrix(true_grapes, predicted_grapes)
figures.matrix(wine_counts, ["grape A", "grape B", "grape C"], "One column is empty")

# %% [markdown]
# **Look for an empty column.** The model never says grape C, although 15 of the 54 test wines are grape C. That class's recall is 0. The accuracy, 0.52, is the diagonal's 28 out of 54, and gives no hint of this.
#
# It happens when a class is never the best bet, because it is rare or because no feature sets it apart. Find a feature that does, or gather more examples of it.
#
# ### 2. Two classes that swap
#
# Here are three species of iris flower. The model sees the length and width of the sepals (the outer parts of the flower), but not the petals.

# %%
iris = load_iris()
sepals = iris.data[:, :2]  # every row, the first two columns
true_species, predicted_species = true_and_predicted(sepals, iris.target)
iris_counts = confusion_matrix(true_species, predicted_species)
figures.matrix(iris_counts, iris.target_names, "Every mistake is between the same two species")

# %% [markdown]
# **Look for a pair of large counts that mirror each other across the diagonal.** Versicolor is called virginica 7 times, and virginica is called versicolor 5 times. Setosa is perfect.
#
# Now you know just what to fix: find a feature that tells *those two* apart. If two classes swap in your own data, also ask whether people can tell them apart. If they can't, perhaps the two should be one class.
#
# ### 3. Accuracy beside the baseline
#
# This model sorts small pictures of handwritten digits into three bins: "8", "9" and "other". It sees only the top edge of each picture.

# %%
digits = load_digits()
bins = np.where(digits.target >= 8, digits.target.astype(str), "other")
true_bins, predicted_bins = true_and_predicted(digits.images[:, 0], bins)
print(f"accuracy: {(true_bins == predicted_bins).mean():.2f}")

# %%
lib.guess(
    "That is the same accuracy as our message sorter's. How much has this model learned?",
    "About as much",
    "A little",
    "Nothing of any use",
)

# %%
bin_counts = confusion_matrix(true_bins, predicted_bins)
figures.matrix(bin_counts, ["8", "9", "other"], 'The model says "other" every single time')

# %% [markdown]
# Nothing of any use. Eight digits in ten are "other", so saying "other" every time scores 0.80 too.
#
# **Compare the diagonal's total with the biggest row's total.** The first is how many the model gets right, and the second is how many the baseline gets right. Here both are 434. For the ten messages they were 8 and 5.
#
# ## The customer model
#
# Back to the shop. In lesson 4 we tried to predict the favourite department of 600 synthetic (computer-made) customers, from four shopping habits.
#
# `lib.verdict(true, predicted)` looks for all three troubles at once. It needs only the labels, so it works for any classifier, including yours at work.

# %%
from lib.data.customers import load_customers

# %%
customers = load_customers()
departments = ["apparel", "home", "accessories"]
favourite = customers["top_category"]
habits = customers[["orders_last_year", "avg_order_value", "discount_share", "tenure_months"]]

# %%
lib.guess(
    "This model has an accuracy of 0.467, and the baseline is 0.478. What will its matrix look like?",
    "Counts spread evenly over all nine squares",
    "Nearly everything in one column",
    "Nearly everything in one row",
)

# %%
true_favourite, from_habits = true_and_predicted(habits, favourite)
lib.verdict(true_favourite, from_habits, departments)

# %% [markdown]
# One column, apparel, takes nearly everybody. (It could never have been one *row*. The row totals count what the customers truly are, and no model can change that.) Now look for our three troubles.
#
# 1. **Is a column empty?** Yes. Accessories is never predicted, and home hardly ever.
# 2. **Do two classes swap?** Not really, though the verdict always names the pair that comes nearest. Home is called apparel 48 times, but apparel is called home only 6 times. Traffic that runs one way is just the first trouble again.
# 3. **Does it beat the baseline?** No. The diagonal adds up to 84, and the biggest row to 86. A gap that small is well inside the **95% interval**, the accuracy's margin of error.
#
# The verdict also averages the three recalls. That is the **balanced accuracy**, and at 0.336 it is no better than picking a department blindfold.
#
# Now add what each customer browsed and first bought. `pd.get_dummies` turns the first purchase into columns of zeros and ones.

# %%
import pandas as pd

# %%
everything = pd.get_dummies(customers.drop(columns="top_category"), dtype=int)
true_favourite, from_everything = true_and_predicted(everything, favourite)
lib.verdict(true_favourite, from_everything, departments)

# %% [markdown]
# This is a healthy matrix. The diagonal holds the biggest count of every row and every column, and the accuracy of 0.750 is far above the baseline.
#
# ### Play
#
# Still, the model finds only 28 of the 42 accessories customers. Can we find more?
#
# The model gives each department a probability, and picks the highest. We can put a thumb on the scale, by multiplying one department's probability by a **boost** before it picks. A boost of 1 changes nothing. The picture is drawn with *your* three functions. Guess first, then try it.
#
# 1. Raise the boost for accessories until its recall passes 0.9. What happens to its precision?
# 2. Lower the boost until its precision passes 0.9. What did that cost?
# 3. Can any boost for accessories make both numbers better at once?

# %%
with lib.needs("confusion_counts", "recall_per_class", "precision_per_class"):
    model, X_test, y_test = train_and_hold_back(everything, favourite)
    figures.play_with_boost(
        model, X_test, y_test, confusion_counts, recall_per_class, precision_per_class
    )

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. A boost of 10 lifts recall from 0.67 to 0.95, but precision falls from 0.68 to 0.36. The accessories column fills up with other customers.
# 2. A boost of 0.2 gives a precision of 0.94, but recall falls to 0.38. The model now speaks up only when it is very sure.
# 3. No. A boost trades one kind of mistake for the other. To have fewer of both, you need a better model, which usually means better features.
#
# </details>
#
# ### Written answer: recall or precision?
#
# You plan two campaigns for the customers whom the model calls accessories. One is an **email**, which costs next to nothing. The other is a **gift box**, which costs 20 dollars and is wasted on anyone who prefers another department.
#
# For each campaign, which matters more, recall or precision, and why? Which boost would you choose, and what would you give up? Answer in three to five sentences, with numbers from the picture above.
#
# Click the cell below, press **Enter**, and replace its text with your answer. Press **Shift+Enter** when you have finished.

# %% [markdown] written="recall_or_precision" points=3
# ### BEGIN SOLUTION
# For the email, recall matters more: a wasted email costs almost nothing, while a missed accessories customer is a lost sale. I would use a boost of 10, which reaches 40 of the 42 (recall 0.95), and accept that most of the emails go to other customers (precision 0.36). For the gift box, precision matters more, since every false alarm wastes 20 dollars. I would use a boost of 0.2, so that 16 of the 17 boxes go to the right people (precision 0.94), and accept missing most accessories customers (recall 0.38).
#
# **Rubric**
#
# - **The email** (1 point): recall matters more, with a reason.
# - **The gift box** (1 point): precision matters more, with a reason.
# - **The boosts** (1 point): a boost above 1 for the email and below 1 for the gift box, with what each gives up.
# ### END SOLUTION

# %% [markdown]
# ## Recap
#
# | Read | To answer | Name |
# |---|---|---|
# | a **row** | Of those that truly are this class, what share did we find? | **recall** |
# | a **column** | Of those we called this class, what share were right? | **precision** |
# | the **diagonal** | Of all the examples, what share were right? | **accuracy** |
#
# Whenever you meet a classifier, ask for its confusion matrix, and look for three things:
#
# 1. an empty column: a class that is almost never predicted;
# 2. a mirrored pair: two classes that swap;
# 3. a diagonal that adds up to no more than the biggest row: no better than the baseline.
#
# Next, in [lesson 6](06_esl_nnetsauce.ipynb), you will meet a different way to build a classifier, and catch it losing a whole class.

# %% [markdown]
# ## Read further
#
# - Grandini, Bagli and Visani, [Metrics for Multi-Class Classification: an Overview](https://arxiv.org/abs/2008.05756) (2020). A short tour of the measures that can be read from a confusion matrix.
# - scikit-learn's guide to [classification metrics](https://scikit-learn.org/stable/modules/model_evaluation.html#classification-metrics). The ready-made versions of what you wrote.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 5`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **confusion matrix**: A table of counts, with a row for each true class and a column for each predicted class.
# - **recall**: Of the examples that truly are a class, the share that the model finds.
# - **precision**: Of the examples that the model calls a class, the share that truly are.
