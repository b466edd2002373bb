// Adds to Formgrader's own script, whose `formgrader` holds the page's scores and comments.
(() => {
  const standing = $("#standing").prependTo("body > .container");
  const panelOf = (name) =>
    $(document.getElementById(name) || document.getElementById(`${name}-comment`)).closest(".nbgrader_cell");

  // MathJax comes from the internet. Without this, Formgrader's keyboard shortcuts would need it too.
  window.MathJax ??= { Hub: { Startup: { signal: { Interest() {} } } } };

  $(".marking-guide").each((_, guide) => {
    const body = panelOf(guide.dataset.cell).children(".panel-body").addClass("with-guide");
    body.length ? body.append(guide) : guide.remove();
  });

  // Open at the first answer that waits for a marker, unless the address names another box.
  const opensAtBox = Number(new URLSearchParams(location.search).get("index")) > 0;
  function openAtAnswer() {
    const waiting = $(".score.needs_manual_grade");
    const written = $(".with-guide").parent().find(".score");
    const box = opensAtBox ? formgrader.last_selected : (waiting.length ? waiting : written).first();
    if (!box.length) return;
    formgrader.last_selected = box;
    formgrader.setCurrentIndex();
    box[0].focus({ preventScroll: true });
    $("html, body").stop().scrollTop(formgrader.getScrollPosition());
  }
  FormGrader.prototype.getScrollPosition = function () {
    const panel = this.last_selected.closest(".nbgrader_cell");
    const covered = $("nav").outerHeight() + standing.outerHeight() + 20;
    return panel.length ? panel.offset().top - covered : scrollY;
  };

  // A box for numbers would read 1,5 as 15. And a browser mustn't put old values back into a box.
  $(".score, .extra-credit").attr({ type: "text", inputmode: "decimal" });
  $(".nbgrader_cell :input").attr("autocomplete", "off");
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  // A box is `typed` until its text has been sent, and no reply from the server replaces that text.
  $(".tabbable").on("input", ({ target }) => target.classList.add("typed"));
  const show = (box, value) => box.not(".typed").val(value);
  const take = (box) => box.removeClass("typed").val();

  const sum = (numbers) => Number(numbers.reduce((a, b) => a + b, 0).toFixed(6));
  // The server refuses what is no number, and says so.
  const number = (text) => (/^\s*\d*[.,]?\d+[.,]?\s*$/.test(text) ? parseFloat(text.replace(",", ".")) : text.trim() || null);

  Object.assign(CommentUI.prototype, {
    render() {
      show(this.$comment, this.model.get("manual_comment"));
    },
    save() {
      this.model.save({ manual_comment: take(this.$comment) });
    },
  });

  Object.assign(GradeUI.prototype, {
    events: { ...GradeUI.prototype.events, "change .marking-guide input": "tick" },
    boxes() {
      return this.$el.find(".marking-guide input").toArray();
    },
    worth() {
      return this.boxes().map((box) => Number(box.value));
    },
    // For each point of the rubric. One that has changed since the mark was given is null.
    earned() {
      return this.model.get("earned") ?? this.worth().map(() => 0);
    },
    render() {
      const { manual_score, extra_credit, needs_manual_grade } = this.model.attributes;
      show(this.$score.toggleClass("needs_manual_grade", needs_manual_grade), manual_score);
      show(this.$extra_credit, extra_credit);
      this.$mark_graded.toggle(needs_manual_grade && manual_score !== null);
      const earned = this.earned();
      this.boxes().forEach((box, n) => {
        box.disabled = false;
        box.checked = earned[n] === Number(box.value);
        box.indeterminate = earned[n] > 0 && !box.checked;
        box.parentElement.classList.toggle("changed", earned[n] === null);
      });
    },
    give(score, earned, more) {
      take(this.$score);
      earned ??= [this.earned(), this.worth()].find((each) => sum(each) === score) ?? null;
      this.model.save({ manual_score: score, earned, ...more });
      this.render();
    },
    save() {
      this.give(number(this.$score.val()), null, { extra_credit: number(take(this.$extra_credit)) });
    },
    tick({ target }) {
      const boxes = this.boxes();
      const earned = this.earned().map((points, n) => (boxes[n] === target ? target.value * target.checked : points ?? 0));
      this.give(sum(earned), earned);
    },
    assignFullCredit() {
      this.give(this.model.get("max_score"));
      this.$score.select().focus();
    },
    assignNoCredit() {
      this.give(0, null, { extra_credit: 0 });
      this.$score.select().focus();
    },
  });

  // One save at a time for each box, so that a quick marker isn't taken for two.
  const saves = new Set();
  function saveInTurn(model) {
    let last = Promise.resolve();
    model.sync = (method, _, options) => {
      const { success } = options;
      const attrs = model.toJSON();
      const save = last
        .then(() => Backbone.sync(method, model, { ...options, attrs: { ...attrs, seen: model.get("seen") } }))
        .catch(() => {})
        .finally(() => saves.delete(save));
      options.success = (reply) => (save === last ? success(reply) : model.set({ seen: reply.seen }, { silent: true }));
      saves.add(save);
      return (last = save);
    };
  }

  function reportSaves(model) {
    const notice = $('<div class="unsaved alert alert-danger" role="alert">');
    const offer = (label, action) => $('<button class="btn btn-default btn-sm">').text(label).on("click", action).appendTo(notice);
    model.on("sync", () => {
      notice.detach();
      standing.html(model.get("standing"));
    });
    model.on("error", (_, reply) => {
      const { message, theirs } = reply.responseJSON || {};
      const isRefused = [400, 409].includes(reply.status) && message;
      notice.text(isRefused ? message : "This is not saved, since the server didn't answer.");
      if (theirs) {
        offer("Keep theirs", () => model.set(theirs).trigger("sync"));
        offer("Use mine", () => model.save({ seen: theirs.seen }));
      } else if (!isRefused) {
        offer("Try again", () => model.save());
      }
      const panel = panelOf(model.get("name"));
      panel.children(".panel-heading").after(notice);
      panel.find(".save-icon").hide();
      $("html, body").stop();
      notice[0].scrollIntoView({ block: "center" });
    });
  }

  // Leaving straight after typing would lose the text, or hide a refusal.
  FormGrader.prototype.save = async (leave) => {
    $(".typed").trigger("change");
    await Promise.all(saves);
    $(".unsaved").length ? $(".unsaved")[0].scrollIntoView({ block: "center" }) : leave?.();
  };
  $("nav .previous a, nav .next a").on("click", (event) => {
    event.preventDefault();
    const { href } = event.currentTarget;
    formgrader.save(() => location.assign(href));
  });
  addEventListener("beforeunload", (event) => {
    if ($(".typed, .unsaved").length || saves.size) event.preventDefault();
    $(".typed").trigger("change");
  });

  $(document).one("ajaxStop", () => {
    [...formgrader.grades.models, ...formgrader.comments.models].forEach((model) => {
      saveInTurn(model);
      reportSaves(model);
    });
    openAtAnswer();
  });
})();
