# %% [markdown]
# # Lesson 8: Does it hold on data we didn't make?
#
# We invented our shop's customers, so we could put in any pattern that we liked. This time nobody has arranged a happy ending.
#
# It is the end of June. A grocer will send each household one booklet of coupons: **meat**, **produce** (fruit and vegetables) or **drugstore**. They ask you: *which of the three will each household spend the most on, for the rest of the year?*
#
# By the end of this lesson you will have:
#
# - built features without letting the future **leak** into them;
# - designed a model of your own that clearly beats the baseline;
# - tested it against a simple rule, and written the grocer a recommendation;
# - a recipe for doing the same with your own table.
#
# Allow about an hour and a quarter.

# %%
import numpy as np

import lib
from autograder import check, hint
from lib.figures import grocer as figures

classes = ["meat", "produce", "drugstore"]

# %% [markdown]
# ## The table
#
# The data is *The Complete Journey*, a year of grocery receipts published by the retail analytics company 84.51°. We boiled 1.5 million receipt lines down to one row for each household that bought from these categories in both halves of the year. (One of its distributors calls the data real and another calls it simulated, so we just say "published". Brad Boehmke, Steven Mortimer and James Cunningham packaged it; the full credit is in the course's repository, in `lib/data/households.md`.)
#
# It comes as a pandas **DataFrame**, a table with named columns. Here are the first three households, turned sideways by `.T` to fit the page.
# %%
from lib.data.households import load_households

households = load_households()
print(len(households), "households")
households.head(3).T

# %% [markdown]
# | Column | Meaning |
# |---|---|
# | `orders`, `avg_order_value` | How many times they shopped, and the average bill in dollars |
# | `discount_share` | The share of their orders that had a discount |
# | `tenure_months` | Months since their first order of the year |
# | `first_purchase` | The category that they spent most on, the first time they bought any of the three |
# | `meat_share`, `produce_share`, `drugstore_share` | How their spending on the three was divided |
# | `top_category` | The category that they spent most on **from 1 July on** |
#
# `top_category` is the **label**, the thing to predict, and we call it `y`. The other columns are the **features**, `X`, and they use only what happened **before 1 July**.

# %%
X = households.drop(columns="top_category")
y = households["top_category"]

# %% [markdown]
# ## Features come from the past
#
# Why be so strict about the date? Look at one made-up household's purchases. Each has a date, a category and an amount in dollars.

# %%
purchases = [
    ("2017-01-14", "produce", 20.0),
    ("2017-03-02", "meat", 10.0),
    ("2017-05-20", "produce", 10.0),
    ("2017-07-01", "meat", 35.0),
    ("2017-10-09", "meat", 25.0),
]
figures.timeline(purchases, "2017-07-01", classes)

# %% [markdown]
# This household's label is meat. Over the whole year, meat took 70% of its money, and a model would love to know that. But most of the 70% *is* the answer. On 30 June, when the booklets are printed, all that anyone knows is that meat has taken 25%.
#
# A feature that holds something you couldn't know at the time of the prediction is a **leak**. It makes a model look brilliant in testing, and then fail in use. The guard against it is a **cutoff** date: features from before it, labels from that day on.
#
# Dates written as year-month-day can be compared as plain text.

# %%
print("2017-05-20" < "2017-07-01")

# %% [markdown]
# ### Exercise: spend_shares
#
# Write `spend_shares(purchases, cutoff, classes)`. `purchases` is one household's list of `(date, category, dollars)`, in any order. Of the dollars spent **before** the `cutoff` date, what share went to each class? Return a list or array of $K$ shares, one for each of the $K$ classes, in the order of `classes`. Don't round them, and leave `purchases` as it is, unsorted.
#
# For example, `spend_shares(purchases, "2017-07-01", classes)` gives `[0.25, 0.75, 0.0]`. A purchase on the cutoff day itself doesn't count. Every category is one of `classes`, and something was always bought before the cutoff.
#
# A loop can unpack each purchase as it goes: `for date, category, dollars in purchases:`.
#
# Stuck? Run `hint("spend_shares")` in a new cell, then `hint("spend_shares", 2)`.


# %%
def spend_shares(purchases, cutoff, classes):
    """Each class's share of the dollars spent before the cutoff, in the order of `classes`."""
    ### BEGIN SOLUTION
    spent = dict.fromkeys(classes, 0)
    for date, category, dollars in purchases:
        if date < cutoff:
            spent[category] += dollars
    total = sum(spent.values())
    return [spent[name] / total for name in classes]
    ### END SOLUTION


# %% points=3
check(spend_shares)
### BEGIN HIDDEN TESTS
check(spend_shares, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# That is how the table's three share columns were made.
#
# ## Set the bar first
#
# How well can the grocer do with no model at all? Here is the share of the households that has each label.

# %%
y.value_counts(normalize=True).round(3)

# %% [markdown]
# Sending everyone the meat booklet is right for 0.457 of them. That is the **baseline**. A model has to beat it in **accuracy**, the share of households that get the right booklet.
#
# By how much? Settle that *before* you see any results, or you will be tempted to call any gain a success. Say that three booklets are only worth printing if about five more households in every hundred get the right one. So **our bar is an accuracy of 0.51**.
#
# ## A first attempt
#
# Let's begin with the four shopping habits that most businesses have to hand. We build the model as a **pipeline**, a chain of steps:
#
# 1. `make_column_transformer` picks the columns and prepares them. It takes pairs of *(what to do, a list of columns)*, and drops every column that you don't name. `"passthrough"` means "use them as they are".
# 2. A classifier learns from them. `LogisticRegression` is softmax regression, and the `solver` setting picks a way of training it that copes with columns of very different sizes.

# %%
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

# %%
habits = ["orders", "avg_order_value", "discount_share", "tenure_months"]
habits_model = make_pipeline(
    make_column_transformer(("passthrough", habits)),
    LogisticRegression(solver="newton-cholesky"),
)

# %% [markdown]
# The model is still untrained. To judge it we use **cross-validation**. Deal the households into five piles, or **folds**, each with the same mix of labels. Predict each fold with a copy of the model trained on the other four. Every household then has a prediction from a model that never saw it.

# %%
folds = StratifiedKFold(n_splits=5, shuffle=True, random_state=0)
by_habits = cross_val_predict(habits_model, X, y, cv=folds)

# %%
lib.guess(
    "The baseline is 0.457. How accurate is a model that knows these four habits?",
    "About 0.48",
    "About 0.60",
    "About 0.75",
)

# %%
lib.verdict(y, by_habits, classes)

# %% [markdown]
# The accuracy is 0.485. The **95% interval** beside it allows for luck in which households we happen to have. The baseline lies just below that range, so the verdict says "clearly better": the gain is real. (It also gives a *balanced* accuracy, in which the small produce class counts as much as the others. Lesson 10 is about that.)
#
# But real isn't the same as useful. It misses our bar. Now read the **confusion matrix**, which has a row for each true class and a column for each predicted one. The middle column is empty: not one household would get the produce booklet. *How* people shop says little about *what* they buy.
#
# ### Too good to be true
#
# A colleague offers you one more column from the customer database: each household's `favourite_aisle`. It holds words, so `OneHotEncoder` turns it into a column of zeros and ones for each word. (We made this column up, in the first line below.)

# %%
with_favourite = X.assign(favourite_aisle=y)
favourite_model = make_pipeline(
    make_column_transformer(("passthrough", habits), (OneHotEncoder(), ["favourite_aisle"])),
    LogisticRegression(solver="newton-cholesky"),
)
print(np.mean(cross_val_predict(favourite_model, with_favourite, y, cv=folds) == y))

# %% [markdown]
# Perfect! Then you ask how the column is made. It is refreshed every night from the last six months of spending, and it was exported on 31 December. It is the label under another name.
#
# Notice that cross-validation didn't catch the leak. Only a question does: **would I have had this value on the day of the prediction?**
#
# ## Your turn
#
# ### Exercise: household_model
#
# Write `household_model()`. It takes no arguments and returns an **untrained** scikit-learn model, like `habits_model` but better. The check trains it on half of the households and tests it on the other half, then swaps the halves. **To pass, its accuracy must be at least 0.51.**
#
# Your model is given a DataFrame with the eight columns of `X`, and must predict `"meat"`, `"produce"` or `"drugstore"` for each row. You choose the columns, how to prepare them, and the classifier. Keep the check down to a few seconds. Softmax regression is welcome, and so are lesson 7's trees and forests. To try those, put these lines above your `def`:
#
# ```python
# from sklearn.ensemble import RandomForestClassifier
# from sklearn.tree import DecisionTreeClassifier
# ```
#
# If you give `LogisticRegression` the habit columns, prepare them with `StandardScaler()` in place of `"passthrough"`, or choose the solver that we did. Otherwise their very different sizes slow its training, as in lesson 3, and it warns that it ran out of steps.
#
# Your model must learn only from the rows that it is trained on, so no looking labels up in `y` or `households`. Nor may it lean on a model that was trained beforehand, or look up anything that was worked out beforehand for these households. The halves are the same here and in the grader, so luck can't cost you the points.
#
# Before you type, think: what would *you* want to know about a household, to guess what it will buy?
#
# Stuck? Run `hint("household_model")`, then `hint("household_model", 2)`.


# %%
def household_model():
    """An untrained model that predicts top_category from a DataFrame with the columns of X."""
    ### BEGIN SOLUTION
    shares = ["meat_share", "produce_share", "drugstore_share"]
    return make_pipeline(make_column_transformer(("passthrough", shares)), LogisticRegression())
    ### END SOLUTION


# %% points=5
check(household_model)
### BEGIN HIDDEN TESTS
check(household_model, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Once your model passes, here is the verdict on it, with our five folds. We load the table afresh, so that nothing you have tried on `X` can leak in.


# %%
def fair_predictions(model):
    table = load_households()
    features, labels = table.drop(columns="top_category"), table["top_category"]
    return cross_val_predict(model, features, labels, cv=folds)


# %% [markdown]
# Try a few designs, and watch the produce row as well as the accuracy. Can you get past 0.65?

# %%
with lib.needs("household_model"):
    by_model = fair_predictions(household_model())
    lib.verdict(y, by_model, classes).show()

# %% [markdown] tags=["solution-only"]
# The three shares reach 0.659. What about other designs?

# %% tags=["solution-only"]
from sklearn.ensemble import RandomForestClassifier

first = (OneHotEncoder(), ["first_purchase"])
first_only = make_pipeline(make_column_transformer(first), LogisticRegression())
everything = make_column_transformer(first, remainder="passthrough")
forest = make_pipeline(everything, RandomForestClassifier(n_estimators=50, random_state=0))
by_first = cross_val_predict(first_only, X, y, cv=folds)
by_forest = cross_val_predict(forest, X, y, cv=folds)
print(f"first purchase alone:    {np.mean(by_first == y):.3f}")
print(f"a forest on all columns: {np.mean(by_forest == y):.3f}")

# %% [markdown] tags=["solution-only"]
# One basket, the first, already says more than all four habits. And a forest with every column does worse than softmax regression with the right three. The features matter more than the model.

# %% [markdown]
# ## Is it better than common sense?
#
# You show your result to the store manager. She shrugs. "Why not just send people the booklet for whatever they have spent the most on so far?"
#
# Call her rule **same as before**. It needs no training. We take the three share columns and rename them after their classes. Then `idxmax(axis=1)` gives the name of each row's largest column.

# %%
so_far = X[["meat_share", "produce_share", "drugstore_share"]].set_axis(classes, axis=1)
by_rule = so_far.idxmax(axis=1).to_numpy()
print(by_rule[:5])

# %%
lib.guess(
    "How will her rule do?",
    "Little better than the baseline",
    "Well, but clearly worse than a good model",
    "As well as a good model",
)

# %%
lib.verdict(y, by_rule, classes)

# %% [markdown]
# It scores 0.665, and it doesn't ignore produce: it finds 146 of those 291 households. Here is everything that we have tried, side by side.

# %%
with lib.needs("household_model"):
    by_model = fair_predictions(household_model())
    tried = {"shopping habits": by_habits, "your model": by_model, "same as before": by_rule}
    figures.ladder(y, tried, bar=0.51)

# %% [markdown]
# When two scores are close, how can we tell whether one is really ahead? Households that both get right, or both get wrong, can't separate them. So count only the households where **just one** of them is right.
#
# | true | first says | second says | |
# |---|---|---|---|
# | meat | meat | meat | both right |
# | produce | produce | meat | a **win** for the first |
# | meat | produce | drugstore | both wrong |
# | drugstore | drugstore | meat | a **win** for the first |
# | meat | drugstore | meat | a **loss** for the first |
#
# ### Exercise: head_to_head
#
# Write `head_to_head(true, first, second)`. Each argument is an array of $n$ labels. Return two counts, `(wins, losses)`: how many only `first` gets right, and how many only `second` gets right.
#
# For the table above, the answer is `(2, 1)`.
#
# A loop is welcome, and `zip` walks through several arrays in step: `for label, a, b in zip(true, first, second):`.
#
# Stuck? Run `hint("head_to_head")`, then `hint("head_to_head", 2)`.


# %%
def head_to_head(true, first, second):
    """(wins, losses): how many labels only `first` gets right, and how many only `second`."""
    ### BEGIN SOLUTION
    wins = np.sum((first == true) & (second != true))
    losses = np.sum((first != true) & (second == true))
    return wins, losses
    ### END SOLUTION


# %% points=2
check(head_to_head)
### BEGIN HIDDEN TESTS
check(head_to_head, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# If two methods are equally good, a win is as likely as a loss, like heads and tails. In 100 coin tosses, the two counts seldom end up more than 20 apart, and 20 is $2 \sqrt{100}$. In general, luck alone seldom opens a gap wider than
#
# $$2 \sqrt{\text{wins} + \text{losses}}$$
#
# Statisticians know this as McNemar's test. Let's put the rule up against both models.

# %%
with lib.needs("household_model", "head_to_head"):
    by_model = fair_predictions(household_model())
    for name, rival in {"shopping habits": by_habits, "your model": by_model}.items():
        wins, losses = head_to_head(y.to_numpy(), by_rule, rival)
        luck = 2 * np.sqrt(wins + losses)
        finding = "a real difference" if abs(wins - losses) > luck else "too close to call"
        print(f"The rule against {name}: {wins} wins and {losses} losses.")
        print(f"    Luck explains a gap of up to {luck:.0f}, so this is {finding}.")

# %% [markdown]
# We tried other designs too, a forest among them, and none beat the rule. If yours doesn't clearly beat it either, you haven't failed. You have found something out, and it could save the grocer the cost of running a model.
#
# Why does everything stall at about two in three? Group the households by how much of their money went to their favourite category before July.

# %%
figures.loyalty(so_far.max(axis=1), by_rule == y)

# %% [markdown]
# Three in four households with a strong favourite keep it. But for 693 households no category reached half of their spending, so one big purchase can change the label. There the rule is right only half of the time.
#
# ## Your recommendation
#
# Write to the grocer in four to six plain sentences. They have never heard of softmax. Tell them:
#
# 1. how they should choose each household's booklet, and why;
# 2. how often that will be right, beside the baseline and the best alternative;
# 3. who it serves worst;
# 4. one thing that this analysis does *not* show, and how they could find out.
#
# Click the cell below, press **Enter**, and replace its text with your answer. Press **Shift+Enter** when you have finished. A person marks this answer, not `check`.

# %% [markdown] written="recommendation" points=4
# ### BEGIN SOLUTION
# Send each household the booklet for the category that it has spent the most on so far. That picks the right booklet for about 66 households in 100, against 46 if everyone gets the meat booklet. My best model also got about 66, and the gap between the two is well within luck, so it isn't worth the cost of running one. The rule serves produce lovers worst, finding only about half of them, and it is least reliable for households with no clear favourite. All this shows what people will buy anyway, not whether a coupon makes them buy more. To find out, give a random half of the households their chosen booklet and the other half the meat booklet, and compare what they spend.
#
# **Rubric**
#
# - **The choice** (1 point): a clear choice that follows from the evidence. A model is fine, given a reason to prefer it to the rule.
# - **How often it's right** (1 point): its accuracy, beside the baseline and the alternative.
# - **Who it serves worst** (1 point): a weakness read from the matrix or the last figure.
# - **A limit** (1 point): a real limit of the analysis, with a way to test it.
# ### END SOLUTION

# %% [markdown]
# ## Now do it with your own table
#
# 1. **Name the decision**, and the day on which it is made. That day is your cutoff.
# 2. **Make one row for each customer.** Build the features from before the cutoff, and the label from that day on.
# 3. **Set the bar** before you see results: the baseline, the gain that would be worth having, and the rule that a manager would use.
# 4. **Start with a small model**, and cross-validate it.
# 5. **Read the matrix**, and not just the accuracy. If the result is poor, look for better features before a bigger model. If it is wonderful, look for a leak.
# 6. **Test the winner once more**, on a later period. The more designs you try on the same rows, the more the best score owes to luck.
#
# Save your table as a CSV file beside this notebook. (In Excel, choose *CSV UTF-8*.) Then copy this into a new cell, and change the three names at the top.
#
# ```python
# import pandas as pd
# from sklearn.ensemble import RandomForestClassifier
#
# my_file, my_label, my_ids = "my_customers.csv", "top_category", ["customer_id"]
#
# table = pd.read_csv(my_file, sep=None, engine="python", encoding="utf-8-sig")
# # Five folds need five rows of each class. Rows with a rarer label, or none, are set aside.
# usable = table[my_label].map(table[my_label].value_counts()) >= 5
# print(f"Using {usable.sum()} of the {len(table)} rows.")
# my_X, my_y = table[usable].drop(columns=[my_label, *my_ids]), table[usable][my_label]
#
# words = list(my_X.select_dtypes(exclude="number").columns)
# print("Read as words, not numbers:", words)
# encoder = OneHotEncoder(handle_unknown="ignore", max_categories=30, sparse_output=False)
# my_model = make_pipeline(
#     make_column_transformer((encoder, words), remainder="passthrough"),
#     RandomForestClassifier(min_samples_leaf=5, random_state=0),
# )
# lib.verdict(my_y, cross_val_predict(my_model, my_X, my_y, cv=folds))
# ```
#
# It uses a forest, which needs no scaling and doesn't mind blank cells. List every id, name or address column in `my_ids`, so that the model can't learn from them. If a column of numbers is read as words, save it without currency signs or thousands separators. If your numbers have decimal commas, add `decimal=","` to `read_csv`.
#
# Once you trust it, `my_model.fit(my_X, my_y)` trains it on every row, and `my_model.predict(new_rows)` makes the decisions.
#
# ## Recap
#
# - Features come from before the cutoff. Cross-validation can't catch a **leak**.
# - A gain can be real and still too small to matter, so set the bar first.
# - What households bought before said far more than how they shopped.
# - Beating the baseline isn't the end. Try the simplest sensible rule too, and compare the two head to head.
#
# That completes the core of the course. You can now build a classifier, train it, and tell whether it deserves to be used.
#
# Four longer lessons go further. [Lesson 9](09_regularisation.ipynb) stops a model from memorising, and tunes it fairly. [Lesson 10](10_costs_and_calibration.ipynb) comes back to this grocer, to do right by the produce households and to tame a messy table. [Lesson 11](11_ranking.ipynb) ranks the households, with ROC curves, and [lesson 12](12_hidden_layer.ipynb) trains a neural network.

# %% [markdown]
# ## Read further
#
# - Kapoor and Narayanan, [Leakage and the Reproducibility Crisis in ML-based Science](https://arxiv.org/abs/2207.07048) (2022). The kinds of leak, and the published studies that they spoilt.
# - David Hand, [Classifier Technology and the Illusion of Progress](https://arxiv.org/abs/math/0606441) (2006). Why simple methods are so hard to beat in practice.
# - scikit-learn's guide to [cross-validation](https://scikit-learn.org/stable/modules/cross_validation.html). It includes folds for rows that come in groups, or in order of time.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 8`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **leak**: A feature that gives the label away, and that won't be known when the prediction is really needed.
