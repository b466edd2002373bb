# %% [markdown]
# # Lesson 7: Other ways to handle many classes
#
# Softmax regression is one way to choose among several classes. At work you will meet others, from a flowchart to a chatbot. How do they differ, and how do you know which to trust?
#
# By the end of this lesson you will be able to:
#
# - build a multiclass model out of any yes/no model, with **one-vs-rest**;
# - read a **decision tree**, and say why a **forest** of them does better than one deep tree;
# - train a tiny **language model**, and see that it is a classifier too;
# - judge anything that sorts messages, and hand its doubtful cases to a person.
#
# Allow about an hour, for four short exercises. Run each cell with **Shift+Enter**, starting with the one below.

# %%
import numpy as np

import lib
from autograder import check, hint
from lib.data.visitors import make_visitors
from lib.figures import families as figures

np.set_printoptions(precision=2, suppress=True)

# %% [markdown]
# ## A problem that straight lines can't solve
#
# Our shop has 1,000 new visitors. They are **synthetic**, which means that a program made them up. We know two features of each: their age, and the price of the first item that they looked at. Their label is the department that they bought from.
#
# We train on the first 500, written `[:500]`, and hold back the rest, `[500:]`, to test on.

# %%
classes = ["apparel", "home", "accessories"]
visitors, bought = make_visitors()
X_train, y_train = visitors[:500], bought[:500]
X_test, y_test = visitors[500:], bought[500:]
figures.crowds(X_train, y_train)

# %% [markdown]
# Home has two crowds: young people looking at candles, and older people looking at armchairs. There are also strays in every crowd, so no model will be perfect.
#
# Before any model, the **baseline**: the share that we get right by always guessing the commonest class, which is apparel. `np.mean` counts each `True` as 1 and each `False` as 0, so it gives that share.

# %%
print(np.mean(y_test == "apparel"))

# %% [markdown]
# ## One-vs-rest
#
# Some models can only answer yes or no. We can still use them for three classes, by asking three questions:
#
# 1. Is it apparel, or one of the rest?
# 2. Is it home, or one of the rest?
# 3. Is it accessories, or one of the rest?
#
# Train one model for each question, and go with the most confident "yes". This is **one-vs-rest**. Here are the right answers to the second question, for five visitors.

# %%
print(y_train[:5])
print(y_train[:5] == "home")

# %% [markdown]
# Given only two classes, scikit-learn's `LogisticRegression` is a yes/no model. Its `fit` method trains it.

# %%
from sklearn.linear_model import LogisticRegression

# %%
home_model = LogisticRegression()
home_model.fit(X_train, y_train == "home")
home_model.predict_proba(X_test[:3])

# %% [markdown]
# `predict_proba` gives a row for each visitor, with two probabilities: first **no**, then **yes**.
#
# ### Exercise: fit_one_vs_rest
#
# Write `fit_one_vs_rest(make_model, X, labels, classes)`. It returns a list of $K$ trained yes/no models, one for each of the $K$ classes, in the order of `classes`. Each is trained on all of `X`, with the answer `True` (or 1) where the label is its class and `False` (or 0) elsewhere.
#
# `X` is an $(n, d)$ array, with $d$ features for each of $n$ visitors. `labels` is an array of $n$ strings or integers, and `classes` is a list. Leave all three unchanged. Each call of `make_model()` gives you a new, untrained model. Build the list yourself, without scikit-learn's `OneVsRestClassifier`.
#
# For example, `fit_one_vs_rest(LogisticRegression, X_train, y_train, classes)` gives three models, and the second is just like `home_model`. There are no brackets after `LogisticRegression` here, because we hand over the model *maker*. Inside your function, `make_model()` then means `LogisticRegression()`.
#
# Stuck? Run `hint("fit_one_vs_rest")` in a new cell, then `hint("fit_one_vs_rest", 2)`.


# %%
def fit_one_vs_rest(make_model, X, labels, classes):
    """A list of trained yes/no models, one for each class, in the order of `classes`."""
    ### BEGIN SOLUTION
    models = []
    for name in classes:
        model = make_model()
        model.fit(X, labels == name)
        models.append(model)
    return models
    ### END SOLUTION


# %% points=3
check(fit_one_vs_rest)
### BEGIN HIDDEN TESTS
check(fit_one_vs_rest, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# Next we put the question to every model. Two tools will help. `table[:, 0]` is column 0 of a table: the colon means "every row". And `np.column_stack` stands lists side by side, as columns.

# %%
np.column_stack([[1, 2, 3], [10, 20, 30]])

# %% [markdown]
# ### Exercise: yes_probabilities
#
# Write `yes_probabilities(models, X)`. It takes a list of $K$ trained yes/no models and an $(n, d)$ array, and returns an $(n, K)$ array. Each column holds one model's probability of **yes** for every visitor, just as the model gave it.
#
# For example, if three models give a single visitor `[0.8, 0.2]`, `[0.3, 0.7]` and `[0.6, 0.4]`, the result has the one row `[0.2, 0.7, 0.4]`.
#
# Stuck? Run `hint("yes_probabilities")`, then `hint("yes_probabilities", 2)`.


# %%
def yes_probabilities(models, X):
    """An (n, K) array: each of the K models' probability of yes, for each row of X."""
    ### BEGIN SOLUTION
    return np.column_stack([model.predict_proba(X)[:, 1] for model in models])
    ### END SOLUTION


# %% points=2
check(yes_probabilities)
### BEGIN HIDDEN TESTS
check(yes_probabilities, secret="set by course init")
### END HIDDEN TESTS

# %%
lib.guess(
    "Will a visitor's three probabilities of yes add up to 1?",
    "Always",
    "Only by chance",
)

# %%
with lib.needs("fit_one_vs_rest", "yes_probabilities"):
    line_models = fit_one_vs_rest(LogisticRegression, X_train, y_train, classes)
    yeses = yes_probabilities(line_models, X_test[:3])
    print(yeses)
    print("totals:", np.sum(yeses, axis=1))

# %% [markdown]
# Only by chance. The first row happens to add up to 1, but the other two come to 1.12 and 1.30. Softmax makes the classes share one total, whereas these three models never talk to each other. We can still pick the largest in each row.
#
# The gain is that *any* yes/no model will do. Let's try a very different one. **Nearest neighbours** finds the five training visitors most like the new one. If four of them are a yes, it answers 0.8.

# %%
from sklearn.neighbors import KNeighborsClassifier

# %%
with lib.needs("fit_one_vs_rest", "yes_probabilities"):
    models_by_kind = {
        "logistic regression": fit_one_vs_rest(LogisticRegression, X_train, y_train, classes),
        "nearest neighbours": fit_one_vs_rest(KNeighborsClassifier, X_train, y_train, classes),
    }
    figures.one_vs_rest(models_by_kind, yes_probabilities, X_test, y_test)

# %% [markdown]
# The shading shows which class wins at each spot. Logistic regression can only draw straight borders, and no straight line has both home crowds on one side and everyone else on the other. It scores 0.66, where the baseline was 0.48. With nearest neighbours inside, the very same functions score 0.84.
#
# ## Trees and forests
#
# Some models need no such trick, because they handle any number of classes from the start. A **decision tree** is a flowchart. It looks for the one question, such as "is the price under \$50?", that best separates the classes. Then it does the same within each of the two groups, and so on.
#
# Its **depth** is the most questions that it may ask about one visitor. Let's allow two. (Fixing `random_state` makes any random choices come out the same on every run.)

# %%
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

# %%
tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X_train, y_train)
figures.flowchart(tree)

# %% [markdown]
# Each box at the bottom is a **leaf**, and shows the training visitors who ended up there. The tree predicts the leaf's commonest class, and its probabilities are the leaf's shares.
#
# Follow a 25-year-old who looks at a \$20 candle. She lands in the first leaf, where 70 of 81 visitors bought from home. So her probability of home is 70/81, or 0.86.
#
# A model's `score` is its **accuracy**, the share of labels that it gets right. How good are two questions, on the visitors that we held back?

# %%
tree.score(X_test, y_test)

# %%
lib.guess(
    "With no limit on its depth, what happens to the tree's test accuracy?",
    "It climbs to nearly 1",
    "It stays about the same",
    "It falls",
)

# %%
deep_tree = DecisionTreeClassifier(random_state=0).fit(X_train, y_train)
print("training visitors:", deep_tree.score(X_train, y_train))
print("test visitors:    ", deep_tree.score(X_test, y_test))

# %% [markdown]
# It falls, from 0.85 to 0.76, although the tree is now almost perfect on the visitors that it trained on. It has drawn a little box around nearly every stray. Learning the accidents of the training data is called **overfitting**.
#
# ### Play
#
# Guess first, then try it.
#
# 1. Drag the slider down to 1, then step it back up. At which depth is the test accuracy best?
# 2. Could you have found that depth from the training accuracy alone?

# %%
figures.play_with_depth(X_train, y_train, X_test, y_test)

# %% [markdown]
# <details><summary>What you should find (click to open)</summary>
#
# 1. At depth 4, with 0.86. But every depth from 2 to 5 scores 0.85 or 0.86, and so small a difference is luck. One question is too few to find four crowds, and scores 0.62. Two are enough, and deeper trees mostly chase strays.
# 2. No. The training accuracy never falls as the tree gets deeper, so it always votes for the deepest. Only visitors that the tree hasn't seen can tell you when to stop.
#
# </details>
#
# A **random forest** is one cure for overfitting. It grows 100 deep trees, each on a different random draw of the training visitors, and each offered only some of the features at every question. Then it averages their probabilities. The trees make different mistakes, so many of the mistakes cancel.

# %%
forest = RandomForestClassifier(random_state=0).fit(X_train, y_train)
forest.score(X_test, y_test)

# %% [markdown]
# At 0.83, that wins back most of what the deep tree lost, and we didn't have to know the right depth. So a forest is a good first try on a table of numbers. The catch is that nobody can read 100 flowcharts.
#
# ## A language model is a classifier
#
# What comes next? *"Where is my parce"*
#
# You just did multiclass classification. The features were the text so far, called the **context**. The classes were the characters, and you gave `l` a high probability. A **language model** does exactly this, so let's train one.
#
# Our text is 144 **made-up** messages to the shop. An AI model wrote and labelled them for this course.

# %%
from lib.data.messages import load_messages

messages = load_messages()
messages.head(4)

# %%
text = " ".join(messages["message"]).lower()
print(len(text), "characters, of", len(set(text)), "kinds")

# %% [markdown]
# So there are 30 classes: the letters, the space and some punctuation. And nobody has to label anything, because the text holds its own answers. Slide a window along it, and the character just past the window is the label, or **target**.
#
# | context | target |
# |---|---|
# | `par` | `c` |
# | `arc` | `e` |
# | `rce` | `l` |
#
# A **slice** cuts a piece out of a string. Counting from 0, `[1:4]` starts at position 1 and stops just *before* position 4.

# %%
"parcel"[1:4]

# %% [markdown]
# ### Exercise: next_character_examples
#
# Write `next_character_examples(text, width)`. It returns two lists of the same length, `contexts` and `targets`. Going from left to right, `contexts` holds every run of `width` characters that has a character after it, and `targets` holds those characters. Keep repeats, capitals, spaces and punctuation. The text is always longer than `width`.
#
# For example, `next_character_examples("parcel", 3)` returns `(["par", "arc", "rce"], ["c", "e", "l"])`.
#
# Stuck? Run `hint("next_character_examples")`, then `hint("next_character_examples", 2)`.


# %%
def next_character_examples(text, width):
    """Two lists: each run of `width` characters in the text, and the character after it."""
    ### BEGIN SOLUTION
    contexts, targets = [], []
    for start in range(len(text) - width):
        contexts.append(text[start : start + width])
        targets.append(text[start + width])
    return contexts, targets
    ### END SOLUTION


# %% points=2
check(next_character_examples)
### BEGIN HIDDEN TESTS
check(next_character_examples, secret="set by course init")
### END HIDDEN TESTS

# %% [markdown]
# A model needs features that are numbers. We will describe a context of four characters by its four endings. In a slice, a negative position counts from the end.


# %%
def endings(context):
    return [context[-1:], context[-2:], context[-3:], context[-4:]]


endings("orde")

# %% [markdown]
# `CountVectorizer` gives every ending in the text a column of its own, and puts a 1 in the columns that a context has. `make_pipeline` passes those columns on to `LogisticRegression`, which with more than two classes is the softmax regression of lessons 1 to 3.

# %%
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline


# %%
def language_model(text):
    contexts, targets = next_character_examples(text, 4)
    model = make_pipeline(CountVectorizer(analyzer=endings), LogisticRegression())
    return model.fit(contexts, targets)


# %% [markdown]
# We train on the first 6,000 characters, and test on the rest.

# %%
with lib.needs("next_character_examples"):
    writer = language_model(text[:6000])
    contexts, targets = next_character_examples(text[6000:], 4)
    print(f"accuracy: {writer.score(contexts, targets):.2f}")
    print(f"baseline: {np.mean(np.array(targets) == ' '):.2f}")
    figures.next_character(writer, ["my o", "the ", "woul"])

# %% [markdown]
# It gets half of the next characters right, where always guessing a space gets a fifth. After `woul` it is nearly sure. After `the` and a space, almost any word could start, and its probabilities say so.
#
# To make it write, draw a character at random with those probabilities, add it to the text, and ask again. This is **sampling**.
#
# One dial changes the style. Before the softmax, we divide the scores by a number called the **temperature**. At 0.5, the scores (2, 1, 0) become (4, 2, 0), and the favourite's probability rises from 0.67 to 0.87. So a low temperature plays safe, and a high one gives long shots a chance.

# %%
from scipy.special import softmax


def write(model, start, temperature, length=75):
    dice = np.random.default_rng(0)  # another number here gives other text
    written = start
    for _ in range(length):
        scores = model.decision_function([written[-4:]])[0]  # one for each class
        written += dice.choice(model.classes_, p=softmax(scores / temperature))
    return written


# %%
lib.guess("Which temperature will give the most real words?", "0.3", "1", "3")

# %%
with lib.needs("next_character_examples"):
    writer = language_model(text[:6000])
    for temperature in [0.3, 1, 3]:
        print(f"{temperature:3}: {write(writer, 'my order', temperature)}")

# %% [markdown]
# The coolest writes mostly real words, and the hottest writes noise. None of them makes sense, because this model can see only four characters back.
#
# A **large language model** (LLM), the kind behind a chatbot, differs in three main ways. Its classes are tens of thousands of word pieces, called **tokens**. Its context is many pages long. And it learns its own features, in many stacked layers of weights (a **neural network**), where we picked four endings by hand. But its last step is the same softmax, and it first learns by lowering the same cross-entropy loss.
#
# ## Routing messages
#
# Back to the inbox. Each message should go to one of three teams: **sales**, **support** or **partnerships**. The quickest classifier is a rule, written by hand.


# %%
def by_keyword(message):
    if any(word in message.lower() for word in ["partner", "collaborate"]):
        return "partnerships"
    if any(word in message.lower() for word in ["price", "cost", "how much", "quote", "buy"]):
        return "sales"
    return "support"


# %% [markdown]
# Is it any good? `lib.verdict` needs only the true labels and the predicted ones. It compares the accuracy with the baseline, and draws the **confusion matrix**: a row for each true class, and a column for each predicted class.

# %%
teams = ["sales", "support", "partnerships"]
lib.verdict(messages["team"], [by_keyword(message) for message in messages["message"]], teams)

# %% [markdown]
# The rule beats the baseline, yet it finds just 1 of the 24 partnership offers. The other 23 never use its keywords.
#
# Now a model that learns. This time `CountVectorizer` gives each *word* a column, and counts it.
#
# With so few messages we can't spare half for testing, so we use **cross-validation**. It splits them into five piles, and predicts each pile with a model trained on the other four. That way, no message is judged by a model that has seen it.

# %%
from sklearn.model_selection import cross_val_predict

# %%
router = make_pipeline(CountVectorizer(), LogisticRegression())
routed = cross_val_predict(router, messages["message"], messages["team"], cv=5)
lib.verdict(messages["team"], routed, teams)

# %% [markdown]
# Better: the accuracy is 0.81, and it finds 13 of the 24 offers. Still, about one message in five goes to the wrong team.
#
# Unlike the rule, this model can say how sure it is. Here are its probabilities for the first three messages. scikit-learn always puts the columns in alphabetical order.

# %%
columns = sorted(teams)
P = cross_val_predict(router, messages["message"], messages["team"], cv=5, method="predict_proba")
print(columns)
print(P[:3])

# %% [markdown]
# The first message does belong to support, and the model gives that 0.84. The second is a partnership offer. The model wrongly picks support again, but with only 0.63.
#
# Why not let it route only the messages that it is sure about, and pass the others to a person? How sure it must be is called the **threshold**.
#
# ### Exercise: route
#
# Write `route(P, classes, threshold)`. `P` is an $(n, K)$ array of probabilities, with its columns in the order of the list `classes`. Return a list of $n$ strings. For each row, give the class with the highest probability if that probability is **at least** `threshold`, and `"person"` if not. Leave `P` and `classes` unchanged.
#
# For example, `route(np.array([[0.1, 0.9], [0.6, 0.4]]), ["sales", "support"], 0.7)` is `["support", "person"]`.
#
# For one row, `row.max()` is its largest number and `row.argmax()` is that number's position.
#
# Stuck? Run `hint("route")`, then `hint("route", 2)`.


# %%
def route(P, classes, threshold):
    """For each row of P, its likeliest class, or "person" if that is below the threshold."""
    ### BEGIN SOLUTION
    return [classes[row.argmax()] if row.max() >= threshold else "person" for row in P]
    ### END SOLUTION


# %% points=3
check(route)
### BEGIN HIDDEN TESTS
check(route, secret="set by course init")
### END HIDDEN TESTS

# %%
with lib.needs("route"):
    decisions = {threshold: route(P, columns, threshold) for threshold in [0, 0.5, 0.6, 0.7, 0.8]}
    figures.handing_over(decisions, messages["team"])

# %% [markdown]
# At a threshold of 0.7, the wrongly routed messages drop from 28 to 7, and a person reads 57 of the 144. Which threshold is best? That is a business question: you must weigh the cost of a lost message against the cost of someone's time. [Lesson 10](10_costs_and_calibration.ipynb) shows how.
#
# ### What about asking an LLM?
#
# You could send each message to an LLM, and ask which team should have it. Many LLM services offer **structured output**: you list the answers that are allowed, and the reply must be one of them. The list usually looks something like this.
#
# ```json
# {"team": {"type": "string", "enum": ["sales", "support", "partnerships"]}}
# ```
#
# That guarantees a *valid* label. It doesn't guarantee the *right* one. We haven't run an LLM here, so we have no score to show you, but you already know how to get one:
#
# 1. Label a few hundred of your own messages. Real ones are messier than ours.
# 2. Collect the LLM's answers, leaving out any message that you used while writing its instructions.
# 3. Call `lib.verdict(true, predicted)`, and compare it with the baseline, the keyword rule and the word counter.
#
# The verdict never asks where the predictions came from.
#
# ## Recap
#
# | Method | How it handles many classes | Watch out for |
# |---|---|---|
# | Softmax regression | One score for each class, sharing one total | Straight borders only |
# | **One-vs-rest** | One yes/no model for each class | The probabilities needn't add up to 1 |
# | **Decision tree** | Counts the classes in each leaf | A deep tree overfits |
# | **Random forest** | Averages many trees | Hard to read |
# | **Language model** | Softmax over the next token | A fluent answer can be wrong |
#
# - Whatever made the predictions, the baseline and the confusion matrix judge them, on examples that it hasn't seen.
# - A model that knows when it is unsure can hand those cases to a person.
#
# We made up all of this lesson's data, so we knew that there was a pattern to find. In [lesson 8](08_capstone.ipynb) you will try data that we didn't make.

# %% [markdown]
# ## Read further
#
# - James, Witten, Hastie, Tibshirani and Taylor, [*An Introduction to Statistical Learning*](https://www.statlearning.com/), chapter 8. Trees and forests, gently, and boosting too.
# - scikit-learn's guide to [multiclass algorithms](https://scikit-learn.org/stable/modules/multiclass.html). One-vs-rest and its relatives.
# - Jurafsky and Martin, [*Speech and Language Processing*](https://web.stanford.edu/~jurafsky/slp3/). A free textbook that goes from counting words to large language models.

# %% [markdown] tags=["needs-install"]
# Studying on your own? For the worked solution, open a terminal (**File → New → Terminal**) and run `course solution 7`. `course progress` shows how far you have got.

# %% [markdown] tags=["glossary"]
# - **one-vs-rest**: Training a yes-or-no model for each class, and choosing the class with the surest yes.
# - **decision tree**: A model that reaches a class by asking yes-or-no questions about the features.
# - **random forest**: Many decision trees, each grown on a random sample, whose answers are averaged.
# - **language model**: A classifier whose classes are the possible next pieces of a text.
# - **token**: A piece of text, such as a word or a part of one, that a language model treats as one class.
