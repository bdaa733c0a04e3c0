// A run: its summary, and a list of its traces to filter, sort and open.
//
// Besides what a Workbench takes, the host has page(row), which gets a row's bundle, and may have `reviewsAddress`.

const PAGE_ROWS = 50;
const reviewState = ({ marks }) => (!marks.length ? "not reviewed" : marks.includes(false) ? "disagreed" : "agreed");
const resultOf = ({ right }) => (right === null ? "no label" : right ? "right" : "wrong");
// Each gives the values that a row has.
const FILTERS = {
  Result: (row) => [resultOf(row)],
  Tool: ({ tools }) => (tools.length ? tools : ["none"]),
  Error: ({ errors }) => (errors.length ? errors : ["none"]),
  Audit: ({ audit }) => [audit],
  Subset: ({ subset }) => (subset ? [subset] : []),
  Review: (row) => [reviewState(row)],
};
// Each gives what a row is sorted by.
const COLUMNS = {
  Trace: ({ order }) => order,
  Claim: ({ claim }) => claim.toLowerCase(),
  Result: resultOf,
  Audit: ({ audit }) => audit,
  Tools: ({ tools }) => tools.join(),
  Errors: ({ errors }) => errors.length,
  Reward: ({ reward }) => reward ?? -Infinity,
  Review: reviewState,
};

class RunBrowser {
  constructor(host) {
    Object.assign(this, {
      host,
      chosen: {},
      search: "",
      least: NaN,
      most: NaN,
      sort: "Trace",
      descending: false,
      page: 0,
      opened: null,
    });
    this.workbench = new Workbench(host);
    this.workbench.onreview = (id, reviews) => {
      const row = this.listing.rows.find((each) => each.id === id);
      if (row) row.marks = reviews.map(({ agreed }) => agreed);
    };
    [this.overview, this.filters, this.list, this.bar] = ["div.stack", "div.bar.filters", "div.stack", "div.stack"].map(
      (tag) => el(tag, {}),
    );
    this.index = el("div.stack", {}, this.overview, this.filters, this.list);
    this.detail = el("div.stack", { hidden: "" }, this.bar, this.workbench.root);
    this.root = el("div.viewer", {}, this.index, this.detail);
    this.overview.append(el("p.empty", {}, "Opening the run…"));
    new MutationObserver(() => drawPlots(this.overview)).observe(document.body, { attributeFilter: ["class"] });
  }

  fail(error) {
    this.overview.replaceChildren(el("p.problem", { role: "alert" }, `⚠ ${error.message}`));
  }

  show(listing) {
    this.listing = listing;
    listing.rows.forEach((row, order) =>
      Object.assign(row, { order, text: [row.name, row.claim, row.reason].join("\n").toLowerCase() }),
    );
    const { name, models, problems } = listing;
    const download =
      this.host.reviewsAddress && el("a.small", { href: this.host.reviewsAddress, download: "" }, "↓ Reviews as data");
    const missing = el(
      "details.warning",
      {},
      el("summary", {}, `⚠ ${problems.length} could not be run or read`),
      el("pre", {}, problems.join("\n")),
    );
    redraw(this.overview, [
      el(
        "div.bar",
        {},
        el("h2", {}, name),
        el("span.badge", {}, "Recorded"),
        el("span.note.grow", {}, `Model: ${models.join("; ")}`),
        download,
      ),
      headlines(listing),
      problems.length > 0 && missing,
      summaryPlots(listing),
    ]);
    this.filters.replaceChildren(...this.filterControls());
    this.set({});
  }

  set(fields) {
    Object.assign(this, { page: 0 }, fields);
    const words = this.search.toLowerCase().split(/\s+/);
    const chosen = Object.entries(this.chosen).filter(([, value]) => value !== null);
    const fits = (row) =>
      chosen.every(([name, value]) => FILTERS[name](row).includes(value)) &&
      words.every((word) => row.text.includes(word)) &&
      !(row.reward < this.least || row.reward > this.most);
    const key = COLUMNS[this.sort];
    const order = (first, second) => (key(first) > key(second)) - (key(first) < key(second));
    this.rows = this.listing.rows
      .filter(fits)
      .sort((first, second) => (this.descending ? -1 : 1) * order(first, second));
    redraw(this.list, [this.table(), this.pager()]);
  }

  filterControls() {
    const input = (type, property, read) =>
      el("input", { type, step: "any", oninput: (event) => this.set({ [property]: read(event.target) }) });
    const pickers = Object.entries(FILTERS).map(([name, valuesOf]) => {
      const values =
        name === "Review"
          ? ["agreed", "disagreed", "not reviewed"]
          : [...new Set(this.listing.rows.flatMap(valuesOf))].sort();
      const choose = (value) => this.set({ chosen: { ...this.chosen, [name]: value } });
      return (
        values.length > 0 &&
        field(name, picker(name, [[null, "any"], ...values.map((value) => [value, value])], null, choose))
      );
    });
    return [
      field(
        "Search",
        input("search", "search", ({ value }) => value),
      ),
      ...pickers.filter(Boolean),
      field(
        "Reward from",
        input("number", "least", ({ valueAsNumber }) => valueAsNumber),
      ),
      field(
        "Reward to",
        input("number", "most", ({ valueAsNumber }) => valueAsNumber),
      ),
    ];
  }

  table() {
    const heading = (name) => {
      const isSorted = name === this.sort;
      const sort = () => this.set({ sort: name, descending: isSorted && !this.descending });
      const text = `${name}${isSorted ? (this.descending ? " ▼" : " ▲") : ""}`;
      return el(
        "th",
        { scope: "col", "aria-sort": isSorted && (this.descending ? "descending" : "ascending") },
        button(".plain", `sort ${name}`, text, sort),
      );
    };
    const signs = { right: "✓ ", wrong: "✗ ", agreed: "✓ ", disagreed: "✗ ", failed: "⚠ " };
    const state = (text) => el("td.nowrap", { "data-state": text }, signs[text], text);
    const line = (row) =>
      el(
        "tr",
        {},
        el("td.name", { title: row.name }, row.name),
        el(
          "td.text",
          {},
          button(".plain.link", row.id, row.claim || "(no claim)", () => this.open(row)),
        ),
        [resultOf(row), row.audit].map(state),
        el("td", {}, [...new Set(row.tools)].join(", ")),
        el("td.amount", {}, row.errors.length),
        el("td.amount", {}, row.reward === null ? "–" : fixed(row.reward)),
        state(reviewState(row)),
      );
    const rows = this.rows.slice(this.page * PAGE_ROWS, (this.page + 1) * PAGE_ROWS).map(line);
    if (!rows.length) return el("p.empty", {}, "No trace fits these filters.");
    return scrolling(
      "Traces",
      el(
        "table.list.traces",
        {},
        el("thead", {}, el("tr", {}, Object.keys(COLUMNS).map(heading))),
        el("tbody", {}, rows),
      ),
    );
  }

  pager() {
    const [first, total] = [this.page * PAGE_ROWS, this.rows.length];
    const turn = (text, by, can) =>
      button("", text, text, () => can && this.set({ page: this.page + by }), { "aria-disabled": String(!can) });
    const count = el(
      "span.note.count",
      { role: "status" },
      `${first + 1} to ${Math.min(first + PAGE_ROWS, total)} of ${total.toLocaleString("en")}`,
    );
    return (
      total > 0 &&
      el("div.bar", {}, turn("‹ Earlier", -1, first > 0), turn("Later ›", 1, first + PAGE_ROWS < total), count)
    );
  }

  async open(row) {
    const wasClosed = this.detail.hidden;
    this.opened = row;
    const [bundle, error] = await this.host.page(row).then(
      (found) => [found],
      (reason) => [null, reason],
    );
    if (this.opened !== row) return;
    [this.index.hidden, this.detail.hidden] = [true, false];
    const place = this.rows.indexOf(row);
    const move = (text, other) =>
      button("", text, text, () => other && this.open(other), { "aria-disabled": String(!other) });
    const where = el("span.note", {}, `${place + 1} of ${this.rows.length.toLocaleString("en")} · ${row.name}`);
    const moves = [
      button("", "all", "All traces", () => this.close()),
      move("↑ Previous trace", this.rows[place - 1]),
      move("↓ Next trace", this.rows[place + 1]),
    ];
    redraw(this.bar, [
      el("nav.bar", { "aria-label": "Traces" }, moves, where),
      error && el("p.problem", { role: "alert" }, `⚠ ${error.message}`),
    ]);
    this.workbench.show(bundle && { ...bundle, open: row.id });
    if (bundle && this.workbench.current !== row.id) this.workbench.open(row.id);
    if (wasClosed) focusOn(this.bar, "↓ Next trace");
  }

  close() {
    [this.index.hidden, this.detail.hidden] = [false, true];
    this.set({ page: Math.floor(this.rows.indexOf(this.opened) / PAGE_ROWS) });
    drawPlots(this.overview);
    focusOn(this.list, this.opened.id);
  }
}
