// The reward as a waterfall: a bar for each term that a turn moved, from where the one before it ended.

function waterfall(outcome, current) {
  let total = 0;
  const moves = outcome.turns.flatMap(({ terms, efficiency }, turn) => {
    const moved = Object.entries(terms).filter(([, amount]) => Math.abs(amount) >= 0.0005);
    return (moved.length ? moved : [["no change", 0]]).map(([term, amount]) => ({
      turn,
      term: term === "efficiency" ? `s_eff to ${fixed(efficiency)}` : term,
      from: total,
      to: (total += amount),
    }));
  });
  const ends = moves.map(({ to }) => to);
  const [low, high] = [Math.min(0, ...ends), Math.max(1.1, ...ends)];
  const row = (tag, name, term, from, to, text) =>
    el(
      tag,
      {},
      el("th", { scope: "row" }, name),
      el("td", {}, term),
      el("td.track", {}, bar(from, to, low, high)),
      el("td.amount", {}, text),
    );
  const rows = moves.map(({ turn, term, from, to }, index) => {
    const name = moves[index - 1]?.turn === turn ? "" : `${turn === current ? "▸ " : ""}Turn ${turn + 1}`;
    return row(turn === current ? "tr.current" : "tr", name, term, from, to, signed(to - from));
  });
  const sum = row("tr.sum", "R", "", 0, outcome.total, fixed(outcome.total));
  return el("table.waterfall", { "aria-label": "Reward by turn and term" }, el("tbody", {}, rows, sum));
}

function bar(from, to, low, high) {
  const share = (value) => `${(100 * value) / (high - low)}%`;
  const style = `margin-left: ${share(Math.min(from, to) - low)}; width: ${share(Math.abs(to - from))}`;
  return el(to < from ? "span.loss" : "span.gain", { style });
}

function outcomeView(outcome, labelled, turn) {
  const [symbols, values] = outcome.formula;
  return el(
    "div.outcome",
    {},
    el("h4", {}, `${labelled ? "The claim is" : "If the claim is"} ${outcome.label}: R = ${fixed(outcome.total)}`),
    waterfall(outcome, turn),
    el("p.formula", {}, `R = ${symbols}`, el("br", {}), `= ${values} = ${fixed(outcome.total)}`),
  );
}
