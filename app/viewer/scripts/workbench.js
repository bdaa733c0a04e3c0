// The viewer: a trace with its branches, and a group if there is one.
//
// A `host` says what can be done where it runs. All of its members are optional:
// downloads(view), review(fields), and act(kind, fields) with the `tools` that a call may use.

class Workbench {
  constructor(host, empty = "") {
    Object.assign(this, { host, empty, views: new Map(), pictures: {}, group: null, current: null, problem: "" });
    this.content = el("div.stack", {});
    this.status = el("p.unseen", { role: "status" });
    this.root = el("div.viewer", {}, this.content, this.status);
    document.addEventListener("keydown", (event) => this.onKey(event));
    // Plots take their colours from the theme.
    new MutationObserver(() => drawPlots(this.root)).observe(document.body, { attributeFilter: ["class"] });
  }

  // A bundle that `joins` a trace on show is added beside it. Any other replaces what is on show.
  show(bundle) {
    if (!this.views.has(bundle?.joins) && !this.views.has(bundle?.open)) {
      Object.assign(this, { views: new Map(), pictures: {}, group: null, current: null });
    }
    this.problem = "";
    const isNew = bundle && !this.views.has(bundle.open);
    if (bundle) this.add(bundle);
    this.render();
    // On a phone it is below the form, and a branch may have been asked for far down the page.
    const { top } = this.root.getBoundingClientRect();
    if (isNew && (top < 0 || top > 0.6 * innerHeight)) this.root.scrollIntoView();
  }

  add({ traces, pictures, open, standings, joins }) {
    Object.assign(this.pictures, pictures);
    if (!this.views.has(open)) this.current = open;
    if (this.current === open) Object.assign(this.views.get(joins ?? open) ?? {}, { editor: null, correction: null });
    for (const view of traces) {
      if (this.views.has(view.id)) this.views.get(view.id).update(view);
      else this.views.set(view.id, new TraceView(this, view, standings));
    }
    if (standings) this.group = { standings, label: standings[0].label, ids: traces.map(({ id }) => id) };
    const { verdict } = this.views.get(open).trace;
    if (verdict) this.announce(`The verdict is ${verdict}.`);
  }

  open(id) {
    this.current = id;
    this.render();
  }

  announce(text) {
    this.status.textContent = text;
  }

  async attempt(work) {
    try {
      await work();
      this.problem = "";
    } catch (error) {
      this.problem = error.message;
    }
    this.render();
  }

  // The arrow keys step, unless they have a use where the focus is.
  onKey(event) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const view = this.views.get(this.current);
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    const isOwn = event.target.closest("input, textarea, select, [role=tab], .tsv-scroll, .tsv-zoomed, .tsv-editor");
    if (!move || !view || isTaken || isOwn || !this.root.checkVisibility()) return;
    event.preventDefault();
    const hadFocus = this.root.contains(event.target);
    view.go(view.step + move);
    if (hadFocus) this.root.querySelector("[aria-current=step]").focus({ preventScroll: true });
  }

  render() {
    const view = this.views.get(this.current);
    if (!view) return redraw(this.content, [this.empty && el("p.empty", {}, this.empty)]);
    const problem = this.problem && el("p.problem", { role: "alert" }, `⚠ ${this.problem}`);
    redraw(this.content, [this.groupView(), this.branches(), view.summary(), view.steps(), view.body(), problem]);
    view.evidence.sources.forEach((source) => source.restore());
  }

  groupView() {
    if (!this.group) return null;
    const { standings, label, ids } = this.group;
    const choose = (chosen) => {
      this.group.label = chosen;
      this.render();
    };
    const labels = standings.map((each) => [each.label, each.label]);
    const labelPicker =
      standings.length > 1 && el("label", {}, "If the claim is ", picker("assumed", labels, label, choose));
    const standing = standings.find((each) => each.label === label);
    return groupView(
      standing,
      ids.map((id) => this.views.get(id).view),
      this.current,
      (id) => this.open(id),
      labelPicker,
    );
  }

  branches() {
    const lone = [...this.views.values()].filter(({ standings }) => !standings);
    if (lone.length < (this.group ? 1 : 2)) return null;
    let count = 0;
    const tab = ({ view, trace }) => {
      const name = trace.changes.length ? `✎ Branch ${++count}` : "Original";
      const text = `${name}: ${trace.verdict ? verdictText(trace.verdict) : "working…"}`;
      return button("", `branch ${view.id}`, text, () => this.open(view.id), {
        "aria-pressed": String(view.id === this.current),
        title: view.changes.at(-1),
      });
    };
    return el("nav.bar", { "aria-label": "Branches" }, lone.map(tab));
  }
}
