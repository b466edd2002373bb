# %% [markdown]
# # Lesson 4: A customer model, honestly judged
#
# Your shop has three departments: **apparel**, **home** and **accessories**. You would like to know which will be each customer's favourite, so that the newsletter can lead with it. Can their shopping habits tell you?
#
# Today you will do the whole job, as you would at work. By the end you will be able to:
#
# - fetch a table of customers from a web **API**;
# - work out the **baseline**, the score that a model has to beat;
# - train a model with scikit-learn, and test it on customers that it has never seen;
# - tell a real improvement from luck.
#
# Allow about an hour. Run each cell with **Shift+Enter**, starting with the one below.

# %%
import numpy as np

import lib
from autograder import check, hint
from lib.figures import customers as figures

np.set_printoptions(precision=3, suppress=True)  # print 0.090, not 9.00305732e-02

# %% [markdown]
# ## Ask the shop for its customers
#
# Shop software hands out its data through an **API**: web addresses that are meant for programs to read. Your program sends a **request** to an address, or **URL**, and a program called a **server** sends back a **response**.
#
# We will use a practice shop. It is a real server, running right beside this notebook, so you need no account and no internet. Its customers are **synthetic**: a program made them up. They can teach you the method, but nothing about real shoppers.
#
# The shop is open only for the indented lines under `with`. The `requests` library does the asking, with the kind of request called GET.

# %%
import requests

# %%
with lib.practice_shop() as base_url:
    url = f"{base_url}/v1/customers"
    response = requests.get(url, timeout=10)  # give up after 10 seconds of silence
response.status_code

# %% [markdown]
# Here `base_url` is the shop's own address, and `url` is the full address of its list of customers.
#
# Every response carries a **status code**, and 200 means "here you are". The data comes as **JSON**, a way to write lists and dictionaries as text. `.json()` turns that text back into Python.

# %%
reply = response.json()
list(reply)

# %% [markdown]
# The reply is a dictionary with one key, `"data"`. Under it is a list of customers. Who is first?

# %%
reply["data"][0]

# %% [markdown]
# | Field | Meaning |
# |---|---|
# | `orders_last_year` | how many orders they placed |
# | `avg_order_value` | what their average order cost, in dollars |
# | `discount_share` | the share of their spending that had a discount, from 0 to 1 |
# | `tenure_months` | how long they have been a customer |
# | `apparel_views`, `home_views`, `accessories_views` | how many pages they browsed in each department |
# | `first_purchase` | the department they first bought from |
# | `top_category` | the department where they **went on** to spend the most |
#
# The last field is the **label**, the answer that we want to predict. Its three possible values are the **classes**. The other fields are **features**, facts that we know beforehand.
#
# A list of dictionaries is hard on the eyes. The pandas library turns one into a table, called a **DataFrame**.

# %%
import pandas as pd

# %%
pd.DataFrame([{"name": "Ada", "orders": 3}, {"name": "Bo", "orders": 1}])

# %% [markdown]
# ### When a request goes wrong
#
# Let's mistype the address on purpose.

# %%
lib.guess(
    "What will requests.get do with an address that the shop doesn't have?",
    "Stop with an error",
    "Carry on as if nothing were wrong",
)

# %%
with lib.practice_shop() as base_url:
    mistyped = requests.get(f"{base_url}/v1/custmers", timeout=10)
mistyped.status_code

# %% [markdown]
# It carries on! Status codes of 400 and above are **HTTP errors** (HTTP is the language of the web): 404 means "not found", 401 "who are you?" and 500 "the server broke". But `requests` just hands you the bad news and leaves you to read it. A nightly report could run for weeks on error pages.
#
# So ask it to be strict. A response's `raise_for_status()` does nothing if all is well, and **raises** an error, which stops the program, if not. We catch the error here only to show it.

# %%
try:
    mistyped.raise_for_status()
except requests.HTTPError as error:
    print("Stopped with status", error.response.status_code)

# %% [markdown]
# ### Exercise: fetch_customers
#
# Write `fetch_customers(url)`. It fetches `url` with `requests` and returns a DataFrame, with a row for each customer and a column for each field. If the server answers with any HTTP error, your function must raise an error too.
#
# `url` is the **full address**, already ending in `/v1/customers`. Don't open the shop inside your function: whoever calls it has done that. The check opens a shop of its own, with other customers.
#
# For example, the practice shop's address gives a table of 600 rows and 9 columns. There are two checks: one for the table, and one for the errors.
#
# Stuck? Run `hint("fetch_customers")` in a new cell, then `hint("fetch_customers", 2)`.


# %%
def fetch_customers(url):
    """The customers at `url`, as a DataFrame with one row each. An HTTP error raises."""
    ### BEGIN SOLUTION
    response = requests.get(url, timeout=10)
    response.raise_for_status()
    return pd.DataFrame(response.json()["data"])
    ### END SOLUTION


# %% points=2
check(fetch_customers, "table")
### BEGIN HIDDEN TESTS
check(fetch_customers, "table", secret="set by course init")
### END HIDDEN TESTS

# %% points=1
check(fetch_customers, "errors")
### BEGIN HIDDEN TESTS
check(fetch_customers, "errors", secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Try it on the practice shop. `lib.needs` only makes a cell wait politely until your function is ready.
#
# To experiment, add your lines under this `with`. Anywhere else the shop is shut, and a request gets a long `ConnectionError`, which just means that nobody answered.

# %%
with lib.needs("fetch_customers"), lib.practice_shop() as base_url:
    print("rows and columns:", fetch_customers(f"{base_url}/v1/customers").shape)

# %% [markdown]
# So that the rest of the lesson works whether or not you have finished, we carry on with a ready-made copy of the same table. `.head()` shows its first five rows. Scroll it sideways if you can't see the label, in the last column.

# %%
from lib.data.customers import load_customers

# %%
customers = load_customers()
customers.head()

# %% [markdown]
# ## The score to beat
#
# Before any model, look at the labels. `customers["top_category"]` picks out that column, and `.value_counts()` counts each value in it.

# %%
y = customers["top_category"]
y.value_counts()

# %% [markdown]
# We will score a model by its **accuracy**: the share of customers whose class it gets right. An accuracy of 0.9 means 9 right in every 10.

# %%
lib.guess(
    "A lazy colleague never looks at the features. What is the best accuracy they can count on?",
    "0.33, as there are three classes",
    "Nearly 0.5",
    "Nearly 0.75",
)

# %%
print((y == "apparel").mean())  # the share of customers for whom "apparel" is the right answer

# %% [markdown]
# They can say "apparel" every time, and be right about 285 customers out of 600.
#
# This is the **majority baseline**: the accuracy of always guessing the commonest class. It costs nothing and knows nothing. **An accuracy means little until you see the baseline beside it.**
#
# ### Exercise: majority_baseline
#
# Write `majority_baseline(labels)`. It takes some labels, which are strings or integers, and returns one number from 0 to 1: the accuracy of always guessing the commonest of them.
#
# For example, the four labels home, apparel, home and home give 0.75. Don't round the result.
#
# The check lets you treat `labels` as a list, a NumPy array or a pandas column, whichever you like best, so long as you leave it unchanged. `pd.Series(labels)` turns any of them into a column.
#
# Stuck? Run `hint("majority_baseline")`, then `hint("majority_baseline", 2)`.


# %%
def majority_baseline(labels):
    """The accuracy of always guessing the commonest label."""
    ### BEGIN SOLUTION
    counts = pd.Series(labels).value_counts()
    return counts.max() / len(labels)
    ### END SOLUTION


# %% points=2
check(majority_baseline)
### BEGIN HIDDEN TESTS
check(majority_baseline, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# ## Train a model
#
# We start with the four features that any shop has to hand. By custom, the table of features is called `X` and the labels are called `y`.

# %%
habits = ["orders_last_year", "avg_order_value", "discount_share", "tenure_months"]
X = customers[habits]

# %% [markdown]
# ### Step 1: hold some customers back
#
# An exam means little if the students have seen the answers. So the model learns from 70% of the customers, the **training set**, and we mark it on the other 30%, the **test set**. The scikit-learn library, `sklearn` in code, has a tool for each of our steps.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler


# %%
def split(X, y, seed=1):
    return train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)


X_train, X_test, y_train, y_test = split(X, y)
len(X_train), len(X_test)

# %% [markdown]
# The customers are shuffled first. The **seed** picks the shuffle, so you and we get the same one. `stratify=y` gives both sets the same mix of classes.
#
# ### Step 2: put the features on one scale
#
# Order values run past 100, while discount shares stay below 1. Training works badly on such different sizes, so we **scale** each feature: take away its average, and divide by its **standard deviation**, the typical distance from that average.
#
# In scikit-learn, `fit` means "learn from this". A scaler learns the averages and standard deviations, and its `transform` applies them. It learns from the training set only, because the test set must stay unseen.

# %%
scaler = StandardScaler().fit(X_train)
scaled_train = scaler.transform(X_train)
scaled_train[:3].round(1)

# %% [markdown]
# These are three customers, one to a row. In every column, 0 now means "average" and 1 means "one standard deviation above it".
#
# ### Step 3: fit
#
# Our model is **softmax regression**, from lessons 1 to 3. It gives each class a score by weighting the features, turns the scores into probabilities, and picks the likeliest class. Training finds the weights. scikit-learn calls it `LogisticRegression`.
#
# One thing is new. By default it adds a **penalty** for large weights, which makes it slower to believe in flukes. The penalty treats all weights alike, which is one more reason to scale.

# %%
regression = LogisticRegression().fit(scaled_train, y_train)
regression.classes_

# %% [markdown]
# It found our three classes by itself, and keeps them in alphabetical order.
#
# ### Step 4: test

# %%
lib.guess(
    "Always saying apparel gets 86 of the 180 test customers right. How many will the model get?",
    "Fewer than 86",
    "About 110",
    "About 150",
)

# %%
predicted = regression.predict(scaler.transform(X_test))
print("right:", (predicted == y_test).sum())

# %% [markdown]
# Only 84. After all that work, we are two customers *behind* the lazy colleague! What is the model doing? `lib.verdict` compares true labels with predicted ones, and reports.

# %%
classes = ["apparel", "home", "accessories"]
lib.verdict(y_test, predicted, classes)

# %% [markdown]
# The accuracy is 0.467. The baseline, on these test customers, is 86 out of 180, or 0.478. The **95% interval** is the margin of error, as in an opinion poll: with only 180 test customers, the model's real accuracy could well be anywhere from 0.395 to 0.539. The **balanced accuracy** works out the share that are right in each class, and averages the three. It tells the same story.
#
# The picture is a **confusion matrix**. Each customer is counted in the row of their true class and the column of the model's answer, so the framed squares are the right answers. Look down the first column: the model says apparel for 167 of the 180 customers. It never says accessories at all. It has more or less become the lazy colleague.
#
# ### Keep the steps together
#
# There is a trap in what we just did. Whoever uses `regression` must remember to scale first, with that very scaler, or they get nonsense and no error.
#
# A **pipeline** closes the trap. `make_pipeline(first_step, second_step)` chains fresh, unfitted steps into one model. Its `fit` fits each step in turn, and its `predict` sends new customers through them all.

# %%
from sklearn.pipeline import make_pipeline

# %% [markdown]
# ### Exercise: fit_customer_model
#
# Write `fit_customer_model(X_train, y_train)`. It takes a table of features, with a row for each customer, and their labels. It returns a **fitted pipeline** that scales the features and then applies softmax regression. The default settings are fine. Make both steps afresh inside the function, rather than reusing `scaler` and `regression`. Train on all the rows and columns that you are given, and leave them as they were.
#
# For example, `fit_customer_model(X_train, y_train).predict(X_test)` should give the same 180 answers as `predicted` above.
#
# Stuck? Run `hint("fit_customer_model")`, then `hint("fit_customer_model", 2)`.


# %%
def fit_customer_model(X_train, y_train):
    """A fitted pipeline: scaling, then softmax regression."""
    ### BEGIN SOLUTION
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return model.fit(X_train, y_train)
    ### END SOLUTION


# %% points=3
check(fit_customer_model)
### BEGIN HIDDEN TESTS
check(fit_customer_model, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# ## Was it bad luck?
#
# We tried one shuffle. Perhaps it dealt us awkward test customers. With your function, the whole experiment fits in a few lines, so we can repeat it. A model's `score` is its accuracy, and the baseline is the share of test customers who are apparel.


# %%
def trial(X, y, seed):
    """The model's accuracy and the baseline, on the test set of one shuffle."""
    X_train, X_test, y_train, y_test = split(X, y, seed)
    model = fit_customer_model(X_train, y_train)
    return model.score(X_test, y_test), (y_test == "apparel").mean()


# %%
lib.guess(
    "Over 50 different shuffles, where will the model land?",
    "Always below the baseline",
    "Scattered on both sides of it",
    "Nearly always above it",
)

# %%
with lib.needs("fit_customer_model"):
    habits_trials = [trial(X, y, seed) for seed in range(50)]
    figures.many_splits(habits_trials)

# %% [markdown]
# The model loses 27 times, ties 12 times and wins 11 times. Its average accuracy is 0.472, against the baseline's 0.478.
#
# So "worse than guessing" would be unfair. And had we hit on the luckiest shuffle, "better than guessing" would have been just as wrong. The honest finding is **no better than guessing**.
#
# ## Would a bigger model help?
#
# A **random forest** is a far more flexible model. It builds a hundred flow charts of yes-or-no questions about the features, and lets them vote. ([Lesson 7](07_other_classifiers.ipynb) has more.) It needs no scaling.

# %%
from sklearn.ensemble import RandomForestClassifier

# %%
forest = RandomForestClassifier(random_state=1).fit(X_train, y_train)
forest.score(X_train, y_train)

# %% [markdown]
# A perfect score! But look closely: that was the *training* set.

# %%
lib.guess(
    "How will the forest do on the test set, where the baseline is 0.478?",
    "Nearly perfectly",
    "Somewhat above the baseline",
    "Below the baseline",
)

# %%
print(f"{forest.score(X_test, y_test):.3f}")

# %% [markdown]
# Below the baseline. The forest learned its 420 customers by heart, quirks and all, and that is no help with anybody new. This is called **overfitting**, and it is why we keep a test set.
#
# Two very different models have failed. It is time to suspect the features. Below, each small mark is a customer, and each black bar is a class's average.

# %%
figures.habits_overlap(customers, habits)

# %% [markdown]
# The three classes look alike. Suppose that someone placed 5 orders of about 70 dollars each. Which class are they in? You can't tell, and nor can any model. **A model can only find what is in the features.**
#
# ## Better features
#
# How *much* someone shops says little about *what* they like. But the shop also knows what they browse.

# %%
browsing = ["apparel_views", "home_views", "accessories_views"]
figures.browsing_differs(customers, browsing)

# %% [markdown]
# The classes still overlap, but now each one stands out somewhere.
#
# We know their first purchase, too. That is a word, and a model needs numbers. So we make it **one-hot**: a column for each department, with a 1 in the one that applies.

# %%
first = pd.get_dummies(customers["first_purchase"], prefix="first", dtype=int)
first.head(3)

# %% [markdown]
# `.join` puts these new columns beside the old ones. Then we repeat the experiment with the very same model.

# %%
X_better = customers[habits + browsing].join(first)

# %%
lib.guess(
    "With browsing and first purchase added, how many of the 50 shuffles will the model win?",
    "About half",
    "About 40",
    "All 50",
)

# %%
with lib.needs("fit_customer_model"):
    better_trials = [trial(X_better, y, seed) for seed in range(50)]
    figures.many_splits(better_trials)

# %% [markdown]
# All 50, with an average accuracy of 0.735. Even the unluckiest shuffle is far ahead of the baseline. *That* is what a real improvement looks like.
#
# One warning before you hunt for features of your own. A feature must be **known before** the thing that you predict. "Spending on home goods next year" would score wonderfully here, and you would never have it when you need it. That mistake is called **leakage**.
#
# ### Play
#
# Each change below trains *your* model afresh. Guess first, then try it.
#
# 1. With only the habits ticked, move the shuffle. Can you find one that makes the model look like a success?
# 2. Which helps more by itself, browsing or first purchase?
# 3. Tick all three, then untick the habits. Does the model miss them?

# %%
with lib.needs("fit_customer_model"):
    groups = {"habits": X, "browsing": customers[browsing], "first purchase": first}
    figures.play_with_features(trial, groups, y)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. Shuffle 22 reaches 0.506. Trying shuffles until one looks good is an easy way to fool yourself.
# 2. They are close. On shuffle 1, browsing scores 0.672 and first purchase 0.650. Together they reach 0.761, as each knows something that the other doesn't.
# 3. No. On shuffle 1 the accuracy even rises a little, from 0.750 to 0.761, though a change that small is luck.
#
# </details>
#
# ### Written answer: what do you tell your manager?
#
# Your manager has seen only the first model, and writes:
#
# > 47% right, when a blind pick among three departments gets 33%? Great start! Shall we buy a more powerful model to push it higher?
#
# Reply in three to five sentences, with numbers from this lesson. Is it a great start? What would you do next, and why?
#
# Click the cell below, press **Enter**, and replace its text with your answer. Press **Shift+Enter** when you have finished.

# %% [markdown] written="reply_to_manager" points=3
# ### BEGIN SOLUTION
# The fair comparison is not 33% but 48%, which we get by saying "apparel" to everyone, and that is nearly what the model does. Over 50 shuffles it averaged 47%, sometimes a little above that baseline and more often below, so it is no better than guessing. A more powerful model won't help: a random forest was perfect on the customers it had seen and below the baseline on new ones, because the four habits say almost nothing about the department. I would spend the effort on better features. With browsing and first purchase, the same simple model averages 73.5% and beats the baseline on every shuffle.
#
# **Rubric**
#
# - **A fair comparison** (1 point): compares the model with the majority baseline, not with a blind pick.
# - **The cause** (1 point): blames the features rather than the model, with evidence such as the forest or the overlapping habits.
# - **The next step** (1 point): proposes better features, such as browsing or first purchase.
# ### END SOLUTION

# %% [markdown]
# ## With your own shop
#
# Nothing in `fetch_customers` is special to the practice shop. Give it the full address from your own shop's API guide:
#
# ```python
# customers = fetch_customers("https://shop.example.com/v1/customers")
# ```
#
# Look up three things in that guide.
#
# - **The key.** Most APIs want a secret key, often sent by adding `headers={"Authorization": f"Bearer {key}"}` to the request. Never type a key into a notebook that you might share. After `from getpass import getpass`, the line `key = getpass()` asks for it and keeps it out of the file.
# - **The reply.** The list may be under another name than `"data"`, and the fields will differ.
# - **Pages.** Many APIs send only 100 or so customers at a time. Fetch every page, and join the tables with `pd.concat`.
#
# No API? Export a CSV file, and load it with `pd.read_csv("customers.csv")`.
#
# ## Recap
#
# | Model | Features | Test accuracy |
# |---|---|---|
# | Always say apparel | none | 0.478 |
# | Softmax regression | habits | 0.472, averaged over 50 shuffles |
# | Softmax regression | habits, browsing and first purchase | 0.735, averaged over 50 shuffles |
#
# - Make HTTP errors raise, so that you never analyse an error page.
# - Judge a model on a **test set**, beside the **baseline**, over many shuffles.
# - A **pipeline** keeps the scaling and the model together.
# - When the features say nothing, a bigger model only **overfits**. Look for better features.
#
# Accuracy told us that the first model was poor, but it took the confusion matrix to show *how*. In [lesson 5](05_confusion_matrix.ipynb) you will build one, and learn to read it.

# %% [markdown]
# ## Read further
#
# - scikit-learn, [Common pitfalls and recommended practices](https://scikit-learn.org/stable/common_pitfalls.html). Why the scaling belongs inside the pipeline.
# - Martin Zinkevich, [Rules of Machine Learning](https://developers.google.com/machine-learning/guides/rules-of-ml). Advice from Google on starting simple, and on finding good features.
# - The [Requests quickstart](https://requests.readthedocs.io/en/latest/user/quickstart/). What you need for a real API: parameters, headers, errors and timeouts.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 4`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **API**: A way for one program to ask another for data.
# - **majority baseline**: The accuracy of always guessing the commonest class.
# - **training set**: The examples that a model learns from.
# - **test set**: Examples that are kept from a model, to measure how it does on new ones.
# - **pipeline**: Steps such as scaling and a model, joined so that they are fitted and used as one.
# - **overfitting**: Learning the accidents of the training examples, which don't carry over to new ones.
