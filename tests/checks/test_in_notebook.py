"""A check in a real kernel: what it shows, what it leaves behind, and how it is stopped."""

import pytest
from jupyter_client.manager import start_new_kernel


class Kernel:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def run(self, source, stop_on=None):
        """What the cell printed, and its error. Presses Stop when it prints `stop_on`."""
        printed, errors = [], []

        def receive(message):
            if message["msg_type"] == "stream":
                printed.append(message["content"]["text"])
                if stop_on and stop_on in printed[-1]:
                    self.manager.interrupt_kernel()
            elif message["msg_type"] == "display_data":
                printed.append(message["content"]["data"]["text/html"])
            elif message["msg_type"] == "error":
                errors.append("\n".join(message["content"]["traceback"]))

        self.client.execute_interactive(
            source, stop_on_error=False, output_hook=receive, timeout=40
        )
        return "".join(printed), "".join(errors)


@pytest.fixture(scope="module")
def kernel():
    manager, client = start_new_kernel()
    kernel = Kernel(manager, client)
    kernel.run("import numpy as np\nfrom autograder import check")
    # It looks often, so that no test waits, but says nothing of a check that is merely slow.
    kernel.run("""from autograder.checks import watchdog
watchdog.SECONDS_BETWEEN_LOOKS, watchdog.LOOKS_BEFORE_NOTICE = 0.05, None""")
    yield kernel
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_feedback_has_the_cells_line_and_no_traceback(kernel):
    kernel.run("def gradient(X, P, Y):\n    gap = P - Y\n    return X.T @ gap // len(X)")
    printed, error = kernel.run("check(gradient)")
    assert error.startswith("✗ gradient") and printed == "" and "Traceback" not in error
    assert "line 3, in gradient:  return \x1b[1;4mX.T @ gap // len(X)\x1b[0m" in error


def test_a_learner_is_reminded_to_run_a_cell_that_they_may_have_changed(kernel):
    for _ in range(2):
        kernel.run("def gradient(X, P, Y):\n    return X.T @ (P - Y)")
        assert "run its cell first" not in kernel.run("check(gradient)")[1]
        assert "run its cell first" in kernel.run("check(gradient)")[1]


def test_detail_is_folded_below_the_message_and_only_once(kernel):
    kernel.run("def gradient(X, P, Y):\n    print('<b>')\n    return X.T @ (P - Y)")
    shown, error = kernel.run("check(gradient)")
    assert shown.count("<details>") == 1 and "&lt;b&gt;" in shown and "<b>" not in error
    assert kernel.run("pass") == ("", "")


def test_a_check_leaves_variables_and_random_state_alone(kernel):
    kernel.run("""
counts = np.zeros((9, 9)); view = counts[0]; rng = np.random.default_rng(0); np.random.seed(0)
def tally(t, p, seen=[]):
    global last
    last = rng.random() + np.random.rand()
    seen.append(t)
    counts[t, p] += 1
def confusion_counts(true, predicted, classes):
    for t, p in zip(true, predicted):
        tally(classes.index(t), classes.index(p))
    return counts""")
    assert "✗" in kernel.run("check(confusion_counts)")[1]
    state = """print(counts.sum(), view.base is counts, 'last' in dir(), tally.__defaults__,
rng.random() == np.random.default_rng(0).random(),
np.random.rand() == np.random.RandomState(0).rand())"""
    assert kernel.run(state) == ("0.0 True False ([],) True True\n", "")


def test_working_on_copies_turns_down_no_right_answer(kernel):
    printed, error = kernel.run("""
import threading
MISSING, tools = object(), {"lock": threading.Lock()}
scratch = alias = []
def descend(W, slopes, learning_rate, extra=MISSING):
    assert extra is MISSING and tools["lock"]
    scratch.append(learning_rate * slopes)
    return W - alias[-1]
check(descend)""")
    assert (printed, error) == ("✓ descend is right.\n", "")


def test_a_loop_that_can_never_end_is_stopped(kernel):
    _, error = kernel.run("""def train(X, Y, learning_rate, steps):
    step = 0
    while step < steps:
        X = X * 1
check(train)""")
    assert "line 3, in train:  while step < steps:" in error and "changes `step`" in error
    assert kernel.run("print(1)") == ("1\n", "")


@pytest.mark.parametrize(
    ("made", "condition"), [("np.nditer(W)", "not todo.finished"), ("[]", "len(todo) < 2")]
)
def test_a_loop_on_a_list_or_iterator_that_is_never_touched_is_stopped(kernel, made, condition):
    _, error = kernel.run(f"""def descend(W, slopes, learning_rate):
    todo = {made}
    while {condition}:
        W = W * 1
    return todo
check(descend)""")
    assert "never ends" in error and "changes `todo`" in error


def test_a_slow_loop_that_fills_its_list_under_another_name_is_left_alone(kernel):
    printed, error = kernel.run("""import time
wait = iter([0.2])
def descend(W, slopes, learning_rate):
    done = []
    add = done.append
    while len(done) < 1:
        add(time.sleep(next(wait, 0)))
    return W - learning_rate * slopes
check(descend)""")
    assert (printed, error) == ("✓ descend is right.\n", "")


def test_a_long_check_says_where_it_is_and_stop_shows_only_the_learners_line(kernel):
    source = "def descend(W, slopes, learning_rate):\n    while W.any(): W = W * 1\ncheck(descend)"
    kernel.run("watchdog.LOOKS_BEFORE_NOTICE = 6")
    printed, error = kernel.run(source, stop_on="still running")
    kernel.run("watchdog.LOOKS_BEFORE_NOTICE = None")
    assert "line 2, in descend" in printed
    assert "was stopped" in error and "line 2, in descend" in error and len(error.split("\n")) < 8
