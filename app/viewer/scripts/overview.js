// A run's headline figures and summary plots.

const PLOT_HEIGHT = 200;
const BLUE = "#4c7df0";

function headlines({ rows, summary, steps }) {
  const labelled = rows.filter(({ right }) => right !== null);
  const decided = labelled.filter(({ audit }) => audit === "passed");
  const share = (part, whole) => (whole.length ? percent(part.length / whole.length) : "–");
  // The summary also counts the claims that could not be run, which have no trace.
  const interval = summary.interval && ` (${summary.interval.map(percent).join(" to ")})`;
  const figures = [
    [rows.length.toLocaleString("en"), steps.length ? `saved rollouts, of ${steps.at(-1).step} steps` : "traces"],
    [
      interval
        ? percent(summary.accuracy)
        : share(
            labelled.filter(({ right }) => right),
            labelled,
          ),
      `accuracy${interval || ""}`,
    ],
    [
      share(
        rows.filter(({ audit }) => audit === "passed"),
        rows,
      ),
      "have a verdict",
    ],
    [
      share(
        decided.filter(({ right }) => right),
        decided,
      ),
      "of verdicts are right",
    ],
  ];
  return el(
    "dl.headlines",
    {},
    figures.map(([value, name]) => el("div", {}, el("dt", {}, name), el("dd", {}, value))),
  );
}

function summaryPlots({ rows, summary, steps }) {
  const figure = (title, data, layout = {}) =>
    el(
      "figure",
      {},
      el("figcaption", {}, title),
      plot({ data, layout: { height: PLOT_HEIGHT, showlegend: data.length > 1, ...layout } }, title),
    );
  const bars = (names, values, extra) => [
    {
      type: "bar",
      orientation: "h",
      y: names.map(literal),
      x: values,
      marker: { color: BLUE },
      hoverinfo: "x+y",
      ...extra,
    },
  ];
  const downwards = { yaxis: { type: "category", autorange: "reversed", dtick: 1 } };
  const counts = (title, names) => {
    const groups = [...Map.groupBy(names, String)].sort((first, second) => second[1].length - first[1].length);
    return (
      groups.length > 0 &&
      figure(
        title,
        bars(
          groups.map(([name]) => name),
          groups.map(([, own]) => own.length),
        ),
        downwards,
      )
    );
  };
  const dashes = ["solid", "dash", "dot"];
  const curves = (title, names) => {
    const line = (name, index) => ({
      name,
      x: steps.map(({ step }) => step),
      y: steps.map((entry) => entry[name]),
      mode: "lines",
      line: { dash: dashes[index], width: 1.5 },
    });
    return figure(title, names.map(line), { xaxis: { title: { text: "step" } } });
  };
  const subsets = Object.entries(summary.by_subset ?? {});
  const margin = (end) => subsets.map(([, { accuracy, interval }]) => Math.abs(interval[end] - accuracy));
  const error_x = { array: margin(1), arrayminus: margin(0), thickness: 1, width: 2, color: "#888" };
  const accuracies = bars(
    subsets.map(([name]) => name),
    subsets.map(([, { accuracy }]) => accuracy),
    { error_x },
  );
  const rewards = [
    { type: "histogram", x: rows.map(({ reward }) => reward), xbins: { size: 0.1 }, marker: { color: BLUE } },
  ];
  return el(
    "div.plots",
    {},
    steps.length > 0 && [
      curves("Mean reward", ["reward"]),
      curves("Reward terms", ["terms/answer", "terms/efficiency", "terms/tool"]),
      curves("Calls and errors in a rollout", ["tools/calls", "tools/failed", "tools/malformed"]),
    ],
    subsets.length > 0 &&
      figure("Accuracy by subset, with 95% intervals", accuracies, {
        ...downwards,
        xaxis: { range: [0, 1], tickformat: ".0%" },
      }),
    counts(
      "Traces by audit",
      rows.map(({ audit }) => audit),
    ),
    !steps.length && [
      counts(
        "Calls by tool",
        rows.flatMap(({ tools }) => tools),
      ),
      figure("Traces by reward", rewards),
    ],
  );
}
