// A group's rollouts side by side, with all that decides which of them training would favour.

function groupView(standing, views, current, open, labelPicker) {
  const { rollouts } = standing;
  const reach = Math.max(1, ...rollouts.map(({ advantage }) => Math.abs(advantage)));
  const terms = Object.keys(rollouts[0].terms);
  const rows = rollouts.map(({ calls, terms: values, total, advantage, why }, index) => {
    const { id, trace } = views[index];
    const line = ({ observation }, turn) =>
      observation && el("div", {}, observation.error && "⚠ ", callText(views[index], turn) ?? "malformed");
    const path = trace.turns.map(line).filter(Boolean);
    return el(
      id === current ? "tr.current" : "tr",
      {},
      el(
        "th",
        { scope: "row" },
        button(".small", `rollout ${index}`, `Rollout ${index + 1}`, () => open(id), {
          "aria-pressed": String(id === current),
        }),
      ),
      el("td.nowrap", {}, `${trace.answer === standing.label ? "✓" : "✗"} ${trace.answer ?? "none"}`),
      el("td.path", {}, path.length ? path : "none"),
      [calls, ...Object.values(values)].map((value) => el("td.amount", {}, fixed(value))),
      el("td.amount", {}, el("strong", {}, fixed(total))),
      el("td.amount", {}, signed(advantage)),
      el("td.track.centred", {}, bar(0, advantage, -reach, reach)),
      el("td.why", {}, why),
    );
  });
  const heading = (tag, text, colspan) => el(tag, { scope: "col", colspan }, text);
  const headings = [
    ["Rollout", "Answer", "Calls"].map((text) => heading("th", text)),
    ["m", ...terms, "R"].map((text) => heading("th.amount", text)),
    heading("th", "Advantage", 2),
    heading("th", "Why"),
  ];
  return el(
    "section.section.group",
    {},
    el("div.bar", {}, el("h2.grow", {}, `A group of ${rollouts.length} rollouts`), labelPicker),
    el(
      "p.note",
      {},
      `${standing.why} The advantage is R less the mean, ${fixed(standing.mean)}, in standard deviations.`,
    ),
    scrolling("The group", el("table.list", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows))),
  );
}
