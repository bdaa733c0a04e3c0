// One trace: a verdict, a row of steps, and the chosen step. Step 0 is the evidence; step n is turn n.

const VERDICT_SIGNS = { supported: "✓", refuted: "✗", inconclusive: "?" };
const ERROR_TITLES = { malformed: "⚠ Malformed turn", failed: "⚠ The call failed" };

function verdictText(verdict) {
  return `${VERDICT_SIGNS[verdict] ?? ""} ${capital(verdict)}`;
}

// An expression reads better without the call around it.
function callText({ trace, turns }, index) {
  const expression = trace.turns[index].call?.arguments.expression;
  return typeof expression === "string" ? expression : turns[index].call;
}

class TraceView {
  // `standings` are those of its group, if it has one.
  constructor(workbench, view, standings) {
    Object.assign(this, {
      workbench,
      host: workbench.host,
      standings,
      following: true,
      optimal: null,
      editor: null,
      correction: null,
    });
    this.evidence = new EvidenceView(view, workbench.pictures);
    this.draft = { aboutTurn: false, notes: new Map() };
    this.update(view);
  }

  // Called again as a trace grows. It follows the newest turn until the person picks a step.
  update(view) {
    const grown = view.trace.turns.length !== this.trace?.turns.length;
    Object.assign(this, { view, trace: view.trace });
    if (this.following || (this.byHand && grown)) this.step = this.trace.turns.length;
  }

  get byHand() {
    return this.trace.model.person;
  }

  get canChange() {
    return Boolean(this.host.act) && (this.byHand || this.trace.ending !== null);
  }

  go(step) {
    const last = this.trace.turns.length;
    Object.assign(this, { step: Math.max(0, Math.min(step, last)), editor: null, correction: null });
    this.following = this.step === last;
    this.workbench.render();
  }

  change(fields, focus) {
    Object.assign(this, fields);
    this.workbench.render();
    if (focus) focusOn(this.workbench.root, focus);
  }

  summary() {
    const { verdict, verdict_reason, confidence, item, ending, answer } = this.trace;
    const title = this.byHand
      ? "Tools run by hand"
      : verdict
        ? verdictText(verdict)
        : this.view.recorded
          ? "Unfinished"
          : "Working…";
    const sure = confidence !== null && ` Confidence: ${percent(Math.min(0.99, confidence))}.`;
    const earlier = this.view.earlierModels.length > 0 && `, after turns by ${this.view.earlierModels.join(" and ")}`;
    const badges = [
      this.view.recorded && "Recorded",
      !this.byHand && this.trace.changes.length > 0 && "✎ Changed by a person",
    ];
    return el(
      "header.summary",
      { "data-verdict": verdict ?? "none" },
      el(
        "div.bar",
        {},
        el("h2.verdict", {}, title),
        badges.filter(Boolean).map((text) => el("span.badge", {}, text)),
        el("span.grow", {}),
        (ending || this.byHand) &&
          this.host
            .downloads?.(this.view)
            .map(([text, href]) => el("a.small", { href, download: "", "data-key": text }, `↓ ${text}`)),
      ),
      item.text && el("p.claim", {}, item.text),
      verdict && el(verdict === "inconclusive" && answer ? "p.warning" : "p.reason", {}, verdict_reason, sure),
      !this.byHand &&
        this.trace.changes.map(({ turn }, index) =>
          el("p.note.change", {}, `✎ At turn ${turn + 1} a person ${this.view.changes[index]}.`),
        ),
      item.selection && el("p.note.selection", {}, `From the paper: ${item.selection}`),
      el("p.note", {}, `Model: ${this.view.model}`, earlier, item.label && ` · True label: ${item.label}`),
    );
  }

  steps() {
    const { turns, changes, verdict } = this.trace;
    const name = ({ observation, answer, call }, index) => {
      const trouble =
        observation?.error || observation?.computation?.doubts.length || (answer && verdict === "inconclusive");
      const changed = !this.byHand && changes.some(({ turn }) => turn === index);
      const text = observation?.error === "malformed" ? "malformed" : answer ? "answer" : call?.name;
      return `${index + 1} ${trouble ? "⚠ " : ""}${changed ? "✎ " : ""}${text}`;
    };
    const steps = ["Evidence", ...turns.map(name)].map((text, step) =>
      button(".step", `step ${step}`, text, () => this.go(step), { "aria-current": step === this.step && "step" }),
    );
    const move = (text, by, atEnd) =>
      button(".move", text, text, () => this.go(this.step + by), { "aria-disabled": String(atEnd) });
    const hint = el("span.note.hint", {}, "← → step");
    return el(
      "nav.steps",
      { "aria-label": "Steps" },
      move("‹ Back", -1, this.step === 0),
      move("Next ›", 1, this.step === turns.length),
      steps,
      hint,
    );
  }

  body() {
    const { turns } = this.trace;
    const index = this.step ? this.step - 1 : null;
    const turn = turns[index];
    // The answer is shown with all that led to it.
    const shown = turn?.answer ? turns.map((_, each) => each).slice(0, index) : turn ? [index] : [];
    const observed = shown.filter(
      (each) => turns[each].observation && (!turn.answer || !turns[each].observation.error),
    );
    const seen = observed.map((each) => turns[each].observation);
    if (this.byHand && this.canChange) this.editor ??= new CallEditor(this.host.tools, this.view.imageNames, turn);
    const pictures = this.evidence.marked(seen, this.trace, Boolean(this.editor));
    const parsed = observed.findLast((each) => turns[each].observation.table || turns[each].observation.chart);
    const crop = seen.findLast((each) => each.crop);
    return el(
      "div.body",
      {},
      el(
        "div.stack.story",
        {},
        turn ? this.turn(index, observed) : this.opening(),
        this.calling(index),
        turn && !this.byHand && this.exactly(index),
      ),
      el(
        "div.stack.evidence",
        {},
        pictures,
        crop && this.evidence.crop(crop),
        parsed !== undefined && this.parsed(parsed),
      ),
      !this.byHand && el("div.scoring", {}, turn && this.reward(index), this.reviews(index)),
    );
  }

  opening() {
    const { item } = this.trace;
    return [
      item.context && section("Context", el("p.prose", {}, item.context)),
      !this.byHand && section("The prompt", el("pre", { tabindex: 0 }, this.view.messages[0].text)),
    ];
  }

  turn(index, observed) {
    const turn = this.trace.turns[index];
    const deciding = turn.answer && observed.findLast((each) => this.trace.turns[each].observation.computation);
    const theirs = this.trace.changes.some((change) => change.turn === index && change.call);
    return [
      turn.reasoning &&
        !theirs &&
        section("Reasoning", el("p.prose.reasoning", {}, this.evidence.text(this.view.turns[index].reasoning))),
      turn.call &&
        section(
          theirs && !this.byHand ? `✎ A person's call to ${turn.call.name}` : `Call to ${turn.call.name}`,
          this.call(index),
        ),
      turn.observation && section(ERROR_TITLES[turn.observation.error] ?? "Result", this.result(index)),
      turn.answer && section("Answer", el("p.answer", {}, turn.answer)),
      Number.isInteger(deciding) &&
        section(`Computed at turn ${deciding + 1}`, this.call(deciding), this.result(deciding)),
    ];
  }

  call(index) {
    return el("pre.call", {}, callText(this.view, index));
  }

  result(index) {
    const { error, computation } = this.trace.turns[index].observation;
    const doubts = (computation?.doubts ?? []).map((doubt) => el("p.warning", {}, `⚠ ${capital(doubt)}.`));
    // A value on each line. The exact prompt has the text as the model got it.
    const pieces = this.view.turns[index].result.map(([text, spots]) => [
      error ? text : text.replaceAll(" | ", "\n").replace(/: (?=.* = $)/, ":\n"),
      spots,
    ]);
    return [el(error ? "pre.result.error" : "pre.result", {}, this.evidence.text(pieces)), ...doubts];
  }

  calling(index) {
    if (!this.canChange || (index === null && !this.byHand)) return null;
    if (!this.editor) {
      const open = () =>
        this.change(
          { editor: new CallEditor(this.host.tools, this.view.imageNames, this.trace.turns[index]), correction: null },
          "tool",
        );
      return el(
        "div.bar",
        {},
        button("", "edit", this.trace.turns[index].call ? "✎ Change this call" : "✎ Make a call instead", open),
      );
    }
    const actions = {
      submit: () => this.act({ turn: index ?? 0, call: this.editor.call }),
      cancel: !this.byHand && (() => this.change({ editor: null }, "edit")),
    };
    const [title, submit] = this.byHand
      ? ["Run a tool", "Run"]
      : [`Another call for turn ${index + 1}`, "Run on from here"];
    return this.editor.view(title, submit, actions, this.evidence.sources, () => this.workbench.render());
  }

  parsed(index) {
    const corrections = this.trace.changes.filter((change) => change.place && change.turn <= index);
    const choose = (place, text) => this.change({ correction: { place, text, before: text } }, "correction");
    const figure = this.evidence.parsed(
      this.trace.turns[index].observation,
      this.view.turns[index].csv,
      corrections,
      this.canChange ? choose : null,
    );
    if (!this.correction) return figure;
    const { place } = this.correction;
    figure.querySelector(`[data-key="cell ${place}"]`)?.classList.add("tsv-chosen");
    const actions = {
      submit: () => this.act({ turn: index, place, text: this.correction.text }),
      cancel: () => this.change({ correction: null }, `cell ${place}`),
    };
    return [
      figure,
      correctionForm(this.correction, this.byHand ? "Correct" : `Run on from turn ${index + 1}`, actions),
    ];
  }

  // The form stays as it is until a result comes, so that a refusal loses nothing.
  act(change) {
    this.host.act(this.byHand ? "tool" : "branch", { id: this.view.id, ...change });
  }

  exactly(index) {
    const { output, tokens, seconds, observation } = this.trace.turns[index];
    const { messages } = this.view;
    const written = messages.flatMap(({ role }, place) => (role === "assistant" ? [place] : []))[index];
    const cost = `${tokens} tokens in ${seconds.toFixed(1)}\u00a0s${observation?.seconds ? `; the tool took ${observation.seconds.toFixed(2)}\u00a0s` : ""}`;
    const message = (title, text) => [el("h4", {}, title), el("pre", { tabindex: 0 }, text)];
    return el(
      "details.exact",
      { open: this.exact && "", ontoggle: (event) => (this.exact = event.target.open) },
      el("summary", { "data-key": "exact" }, `Exact prompt and raw output: ${cost}`),
      messages.slice(0, written).map(({ role, text }) => message(`Prompt: ${role}`, text)),
      message("Raw output", output),
    );
  }

  reward(index) {
    const { rewards } = this.view;
    if (!rewards) return section("Reward", el("p.note", {}, "It is worked out when the run ends."));
    const optimalFor = (label) =>
      this.standings ? this.standings.find((each) => each.label === label)?.optimal : this.optimal;
    const outcomes = rewards.filter(({ label, optimal }) => optimal === optimalFor(label));
    const choices = [...new Set(rewards.map(({ optimal }) => optimal))].map((each) => [each, each ?? "not set"]);
    const lone = [
      el(
        "p.note",
        {},
        "A lone trace has no n*, the fewest calls among a group's right rollouts, so s_eff is 1 until you set one.",
      ),
      el(
        "div.bar",
        {},
        el(
          "label.optimal",
          {},
          "n* ",
          picker("optimal", choices, this.optimal, (optimal) => this.change({ optimal })),
        ),
        this.canChange &&
          !this.trace.changes.length &&
          button("", "sample", "Sample a group", () => this.host.act("group", { id: this.view.id })),
      ),
    ];
    return section(
      "Reward",
      outcomes.map((outcome) => outcomeView(outcome, this.trace.item.label, index)),
      !this.standings && lone,
    );
  }

  reviews(index) {
    const list = reviewList(this.trace.reviews);
    if (!this.host.review || !this.trace.ending) return list && section("Reviews", list);
    const save = (review) =>
      this.workbench.attempt(async () => {
        this.trace.reviews = await this.host.review({ id: this.view.id, ...review });
        this.workbench.onreview?.(this.view.id, this.trace.reviews);
        this.workbench.announce("The review is saved.");
      });
    const kept = this.view.id.startsWith("run:")
      ? "Reviews are saved with the run, for all who open it."
      : "Your review is kept in this trace: download it to keep it.";
    return section(
      "Review",
      list,
      reviewForm(this.trace, index, this.draft, { save, rerender: () => this.workbench.render() }),
      el("p.note", {}, kept),
    );
  }
}
