"""Model-written answers for lesson 11."""

PRELUDE = """
import pandas as pd
from scipy.special import expit, softmax
from scipy.stats import rankdata
"""

ROC = """
    rows = [[0, 0]]
    for t in sorted(set(scores), reverse=True):
        tp = np.sum((scores >= t) & positive)
        fp = np.sum((scores >= t) & ~positive)
        rows.append([fp / np.sum(~positive), tp / np.sum(positive)])
    return rows
"""
RATES = "[fp / np.sum(~positive), tp / np.sum(positive)]"
PAIRS = """
    yes = [s for s, p in zip(scores, positive) if p]
    no = [s for s, p in zip(scores, positive) if not p]
    won = 0
    for a in yes:
        for b in no:
            if a > b:
                won += 1
            elif a == b:
                won += 0.5
    return won / (len(yes) * len(no))
"""
GAMES = "(len(yes) * len(no))"
RANKS = """
    m, rest = positive.sum(), (~positive).sum()
    return (rankdata(scores)[positive].sum() - m * (m + 1) / 2) / (m * rest)
"""
TURNS = """
    found = [np.sum(positive & (scores >= s)) / np.sum(scores >= s) for s in scores[positive]]
    return sum(found) / len(found)
"""
TOP = """
    right = 0
    for chances, truth in zip(P, Y):
        right += truth.argmax() in np.argsort(chances)[::-1][:k]
    return right / len(P)
"""
TAGS = """
    W = np.zeros((len(X[0]), len(Y[0])))
    for step in range(steps):
        W -= learning_rate / len(X) * X.T.dot(expit(X.dot(W)) - Y)
    return W
"""

RIGHT = {
    "hits_in_top": [
        "return int(positive[np.argsort(-scores)][:budget].sum())",
        "return sum(p for s, p in sorted(zip(scores, positive), reverse=True)[:budget])",
        "return pd.DataFrame({'s': scores, 'p': positive}).nlargest(budget, 's')['p'].sum()",
        "return np.count_nonzero(positive & (rankdata(-scores) <= budget))",
    ],
    "roc_points": [
        ROC,
        """
        picked = scores >= np.append(np.inf, np.unique(scores)[::-1])[:, None]
        return np.column_stack([picked[:, ~positive].mean(1), picked[:, positive].mean(1)])
        """,
        """
        counts = pd.crosstab(scores, positive).iloc[::-1]
        return [(0, 0), *map(tuple, (counts.cumsum() / counts.sum()).to_numpy())]
        """,
    ],
    "auc": [
        PAIRS,
        RANKS,
        "return (np.sign(scores[positive][:, None] - scores[~positive]).mean() + 1) / 2",
        f"def curve(scores, positive):{ROC}\n"
        "def auc(scores, positive):\n"
        "    x, y = np.array(curve(scores, positive)).T\n"
        "    return np.trapezoid(y, x)",
    ],
    "average_precision": [
        TURNS,
        """
        total, before = 0, 0
        for t in np.unique(scores)[::-1]:
            recall = np.mean(scores[positive] >= t)
            total += (recall - before) * np.mean(positive[scores >= t])
            before = recall
        return total
        """,
    ],
    "top_k_accuracy": [
        TOP,
        "return np.take_along_axis(Y, np.argsort(P, axis=1)[:, -k:], axis=1).sum() / len(Y)",
        "return np.mean(P[Y == 1] >= np.sort(P, axis=1)[:, -k])",
    ],
    "train_multilabel": [TAGS, TAGS.replace("expit(X.dot(W))", "1 / (1 + np.exp(-X @ W))")],
}

WRONG = {
    "hits_in_top": {
        "lowest_first": ["return positive[np.argsort(scores)][:budget].sum()"],
        "not_sorted": ["scores = np.sort(scores)[::-1]\nreturn sum(positive[:budget])"],
        "zero_budget": ["return positive[np.argsort(scores)[-budget:]].sum()"],
        "share": ["return positive[np.argsort(-scores)[:budget]].mean()"],
        None: [
            "return positive[np.argsort(-scores)[: budget + 1]].sum()",
            "return (positive & (scores > 0))[np.argsort(-scores)[:budget]].sum()",
        ],
    },
    "roc_points": {
        "no_start": [ROC.replace("[[0, 0]]", "[]")],
        "columns_swapped": [ROC.replace(RATES, f"{RATES}[::-1]")],
        "rising_threshold": [ROC.replace(", reverse=True", "")],
        "strict_threshold": [ROC.replace(">=", ">")],
        "ties_split": [ROC.replace("set(scores)", "scores")],
        "wrong_total": [
            ROC.replace(RATES, "[fp, tp]"),
            ROC.replace(RATES, "[fp / len(scores), tp / len(scores)]"),
            ROC.replace(RATES, "[fp / (fp + tp), tp / (fp + tp)]"),
        ],
        None: [
            ROC.replace("return rows", "return rows + [[1, 1]]"),
            ROC.replace("sorted(set(scores), reverse=True)", "np.linspace(1, 0, 11)"),
        ],
    },
    "auc": {
        "one_game_each": [
            """
            games = list(zip(scores[positive], scores[~positive]))
            points = sum(1 if a > b else 0.5 if a == b else 0 for a, b in games)
            return points / len(games)
            """
        ],
        "ties_miscounted": [
            "return np.mean(scores[positive][:, None] > scores[~positive])",
            PAIRS.replace("a > b", "a >= b"),
        ],
        "ties_by_order": [RANKS.replace("rankdata(scores)", "rankdata(scores, 'ordinal')")],
        "ties_left_out": [
            "lead = scores[positive][:, None] - scores[~positive]\n"
            "return np.mean(lead[lead != 0] > 0)"
        ],
        "against_everyone": [PAIRS.replace("in no:", "in scores:")],
        "negative_wins": [PAIRS.replace("a > b", "a < b")],
        "never_below_half": [PAIRS.replace("return won", f"return max(won, {GAMES} - won)")],
        "wrong_total": [PAIRS.replace(GAMES, "(len(yes) + len(no))")],
        "no_brackets": [PAIRS.replace(GAMES, "len(yes) * len(no)")],
        None: [
            PAIRS.replace("a > b", "a > b + 1e-9").replace("a == b", "abs(a - b) <= 1e-9"),
            PAIRS.replace("in yes:", "in set(yes):"),
            PAIRS.replace("in no:", "in no[:100]:").replace("len(no)", "len(no[:100])"),
            RANKS.replace("rankdata(scores)", "rankdata(scores.round(3))"),
            RANKS.replace("rankdata(scores)", "rankdata(scores.clip(0, 1))"),
            "return np.mean((scores > 0.5) == positive)",
            "from sklearn.metrics import roc_auc_score\nreturn roc_auc_score(positive, scores)",
        ],
    },
    "average_precision": {
        "pooled": [
            """
            at_least = scores >= scores[positive][:, None]
            hits = at_least[:, positive].sum()
            return hits / at_least.sum()
            """
        ],
        "every_threshold": [TURNS.replace("in scores[positive]", "in scores")],
        "tied_positives_once": [TURNS.replace("in scores[positive]", "in set(scores[positive])")],
        "ties_by_order": [
            "hit = positive[np.argsort(scores)[::-1]]\n"
            "return (hit.cumsum() / np.arange(1, len(hit) + 1))[hit].mean()"
        ],
        "strict_threshold": [TURNS.replace(">=", ">")],
        "recall": [TURNS.replace("/ np.sum(scores >= s)", "/ np.sum(positive)")],
        "not_averaged": [TURNS.replace("len(found)", "len(scores)")],
    },
    "top_k_accuracy": {
        "zero_as_cutoff": [
            """
            ranked = np.column_stack([-np.sort(-P), np.zeros(len(P))])
            return np.mean(P[Y == 1] > ranked[:, k])
            """,
        ],
        "any_row": [
            """
            top = np.argsort(P, axis=1)[:, -k:]
            hit = np.isin(Y.argmax(axis=1), top)
            return hit.mean()
            """
        ],
        "least_likely": [TOP.replace("[::-1]", "")],
        "rows_reversed": [TOP.replace("[::-1]", "").replace("zip(P,", "zip(P[::-1],")],
        "exactly_kth": [TOP.replace("[:k]", "[k - 1 : k]")],
        "one_too_many": [TOP.replace("[:k]", "[: k + 1]")],
        "order_for_places": ["return np.mean(np.argsort(-P, axis=1)[Y == 1] < k)"],
        None: [TOP.replace("[:k]", "[:2]"), TOP.replace(" / len(P)", "")],
    },
    "train_multilabel": {
        "shared_total": [TAGS.replace("expit(X.dot(W))", "softmax(X @ W, axis=1)")],
        "no_expit": [TAGS.replace("expit", "")],
        "not_averaged": [TAGS.replace(" / len(X)", "")],
        "wrong_divisor": [TAGS.replace("len(X)", "Y.size")],
        "uphill": [TAGS.replace("-=", "+=")],
        None: [TAGS.replace("- Y)", "- np.identity(len(Y[0]))[Y.argmax(axis=1)])")],
    },
}
