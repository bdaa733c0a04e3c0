// Plotly figures. Each is {data, layout}; `drawPlot` gives it the page's colours.

const plotly = { address: "plotly.js", loading: null };
const figures = new WeakMap();

// Drawn once it is in the page, after the rest has been painted, so that a step never waits for Plotly.
function plot(figure, label) {
  const element = el("div.plot", { role: "img", "aria-label": label, style: `height: ${figure.layout.height}px` });
  figures.set(element, figure);
  return element;
}

function drawPlots(root) {
  for (const element of root.querySelectorAll(".tsv-plot")) {
    plotly.loading ??= painted().then(() => window.Plotly || loadScript(plotly.address));
    const draw = () => element.isConnected && drawPlot(element, figures.get(element));
    plotly.loading.then(() => setTimeout(draw, 50));
  }
}

function painted() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 200)));
}

function purgePlots(root) {
  root.querySelectorAll(".tsv-plot").forEach((element) => window.Plotly?.purge(element));
}

// Plotly reads tags and links in any text that it is given.
function literal(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function drawPlot(element, { data, layout }) {
  const grid = {
    gridcolor: "rgba(128,128,128,0.2)",
    zerolinecolor: "rgba(128,128,128,0.6)",
    automargin: true,
    ticklabelstandoff: 4,
  };
  Plotly.react(
    element,
    data,
    {
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      font: { color: getComputedStyle(element).color, family: "system-ui, sans-serif" },
      margin: { l: 10, r: 10, t: 10, b: 10 },
      legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
      ...layout,
      xaxis: { ...grid, ...layout.xaxis },
      yaxis: { ...grid, ...layout.yaxis },
    },
    { displayModeBar: false, responsive: true },
  );
}

function chartPlot(chart) {
  const numeric = chart.kind !== "bar" && chart.series.every(({ points }) => points.every((p) => p.position !== null));
  const [along, across] = chart.horizontal ? ["y", "x"] : ["x", "y"];
  const orientation = chart.horizontal ? "h" : "v";
  const places = (series) => series.points.map((point) => (numeric ? point.position : literal(point.label)));
  const values = (series) => series.points.map((point) => point.value);
  const notes = (series) =>
    series.points.map(({ label, value, source, tolerance }) =>
      literal(`${label}: ${value}${tolerance ? ` ± ${Number(tolerance.toPrecision(1))}` : ""} (${source})`),
    );

  let data;
  if (chart.kind === "pie") {
    const [series] = chart.series;
    const labels = series.points.map((point) => literal(point.label));
    const shown = { textinfo: "label+value", hovertext: notes(series), hoverinfo: "text", automargin: true };
    data = [{ type: "pie", labels, values: values(series), sort: false, ...shown }];
  } else if (chart.kind === "box" && chart.series.length === 5) {
    const [lowerfence, q1, median, q3, upperfence] = chart.series.map(values);
    data = [{ type: "box", orientation, [along]: places(chart.series[2]), lowerfence, q1, median, q3, upperfence }];
  } else {
    data = chart.series.map((series) => ({
      type: chart.kind === "bar" ? "bar" : "scatter",
      mode: chart.kind === "line" ? "lines+markers" : "markers",
      orientation,
      name: literal(series.name),
      marker: { color: series.colour ?? undefined },
      [along]: places(series),
      [across]: values(series),
      hovertext: notes(series),
      hoverinfo: "text+name",
    }));
  }

  const axis = ({ title, scale }) => ({ title: { text: literal(title) }, type: scale === "log" ? "log" : "linear" });
  const categories = numeric ? {} : { type: "category", autorange: chart.horizontal ? "reversed" : true };
  const layout = {
    height: 260,
    barmode: chart.stacked ? "relative" : "group",
    showlegend: data.length > 1,
    [`${along}axis`]: { ...axis(chart.category_axis), ...categories },
    [`${across}axis`]: axis(chart.value_axis),
  };
  return { data, layout };
}
