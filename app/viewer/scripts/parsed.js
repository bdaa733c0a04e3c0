// Tables and charts as they were read. `values` ties each cell to the image, and says what choosing it does.

const DOUBTFUL = 0.8;
const MOST_CHART_ROWS = 400;
const HOW_OBTAINED = { printed: "printed on it", measured: "measured from it", estimated: "estimated by a model" };
const FLAGS = {
  corrected: ["✎", "corrected by a person"],
  doubtful: ["?", "the OCR is unsure"],
  estimated: ["≈", "estimated by a model, not read"],
};

function valueCell(tag, { text, place, box, marked, flag, spans = {} }, values) {
  flag = values.isCorrected(place) ? "corrected" : flag;
  const choose = () => values.choose?.(place, text);
  const cell = el(
    [tag, "value", marked && "marked", flag].filter(Boolean).join("."),
    {
      ...spans,
      tabindex: -1,
      "data-key": `cell ${place}`,
      title: flag && capital(FLAGS[flag][1]),
      onclick: choose,
      onkeydown: (event) => event.key === "Enter" && (event.preventDefault(), choose()),
    },
    text,
    flag && el("span.flag", { role: "img", "aria-label": FLAGS[flag][1] }, FLAGS[flag][0]),
  );
  return box ? values.link(cell, box) : cell;
}

// One stop for the Tab key; the arrow keys move between the cells.
function gridView(label, rows, values) {
  const onkeydown = (event) => {
    const move = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    if (!move) return;
    event.preventDefault();
    const lines = rows.map((row) => [...row.querySelectorAll(".tsv-value")]).filter((cells) => cells.length);
    const row = lines.findIndex((cells) => cells.includes(event.target));
    const line = lines[row + move[0]] ?? [];
    line[Math.min(lines[row].indexOf(event.target) + move[1], line.length - 1)]?.focus();
  };
  const tag = values.choose ? "table.table.correctable" : "table.table";
  const table = el(tag, { role: "grid", "aria-label": label, onkeydown }, el("tbody", {}, rows));
  (table.querySelector(".tsv-marked") ?? table.querySelector(".tsv-value"))?.setAttribute("tabindex", 0);
  const flags = Object.keys(FLAGS).filter((flag) => table.querySelector(`.tsv-${flag}`));
  return [
    el("div.scroll", {}, table),
    flags.length > 0 && el("p.note", {}, flags.map((flag) => FLAGS[flag].join(" ")).join(" · ")),
  ];
}

// Marks the row or column in focus, or else the cells that have one of the observation's boxes.
function tableView({ table, focus, boxes }, values) {
  const height = table.cells.reduce((most, cell) => Math.max(most, cell.row + cell.row_span), 0);
  const width = table.cells.reduce((most, cell) => Math.max(most, cell.column + cell.column_span), 0);
  const slots = Array.from({ length: height }, () => Array(width).fill(null));
  for (const cell of table.cells) {
    for (const row of slots.slice(cell.row, cell.row + cell.row_span)) {
      row.fill(cell, cell.column, cell.column + cell.column_span);
    }
  }

  const read = new Set(boxes.map(String));
  const isMarked = (cell) =>
    focus
      ? focus.indices.some(
          (index) => cell[focus.axis] <= index && index < cell[focus.axis] + cell[`${focus.axis}_span`],
        )
      : read.has(String(cell.box));
  const number = (axis, index) =>
    el("th.number", {}, focus?.axis === axis && focus.indices.includes(index) ? `▸${index + 1}` : index + 1);
  const cellView = (found, row, column) => {
    const cell = found ?? { row, column, row_span: 1, column_span: 1, text: "", confidence: 1 };
    if (cell.row !== row || cell.column !== column) return null;
    const spans = { rowspan: cell.row_span, colspan: cell.column_span };
    const details = {
      place: [row, column],
      marked: isMarked(cell),
      flag: cell.confidence < DOUBTFUL && "doubtful",
      spans,
    };
    return valueCell(row < table.header_rows ? "th" : "td", { ...cell, ...details }, values);
  };

  const numbers = el(
    "tr",
    {},
    el("th.number", {}),
    slots[0].map((_, column) => number("column", column)),
  );
  const rows = slots.map((cells, row) =>
    el(
      "tr",
      {},
      number("row", row),
      cells.map((cell, column) => cellView(cell, row, column)),
    ),
  );
  return { title: "The table as read", body: gridView("The table as read", [numbers, ...rows], values) };
}

function chartView({ chart, boxes, computation }, values) {
  const read = new Set(computation ? boxes.map(String) : []);
  const lines = new Map();
  chart.series.forEach(({ points }, series) => {
    const repeats = new Map();
    points.forEach((point, index) => {
      // A label that repeats, as in a scatter plot, gets a row each time.
      repeats.set(point.label, (repeats.get(point.label) ?? 0) + 1);
      const key = JSON.stringify([point.label, repeats.get(point.label)]);
      if (!lines.has(key)) lines.set(key, { label: point.label, cells: chart.series.map(() => null) });
      const flag = point.source === "estimated" && "estimated";
      lines.get(key).cells[series] = {
        text: String(point.value),
        place: [series, index],
        box: point.box,
        marked: read.has(String(point.box)),
        flag,
      };
    });
  });
  const names = [
    chart.category_axis.title,
    ...chart.series.map(({ name }) => name || chart.value_axis.title || "Value"),
  ];
  const rows = [...lines.values()].slice(0, MOST_CHART_ROWS).map(({ label, cells }) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, label),
      cells.map((cell) => (cell ? valueCell("td", cell, values) : el("td", {}))),
    ),
  );
  const sources = new Set(chart.series.flatMap(({ points }) => points.map((point) => point.source)));
  const title = `The chart as read: values ${[...sources].map((source) => HOW_OBTAINED[source]).join(" or ")}`;
  const body = [
    sources.has("estimated") &&
      el("p.warning", {}, "≈ A model estimated these values. They were not read from the image."),
    chart.notes.map((note) => el("p.warning", {}, `⚠ ${note}`)),
    el(
      "div.chart",
      {},
      el(
        "div",
        {},
        gridView(
          "The chart's values",
          [
            el(
              "tr",
              {},
              names.map((name) => el("th", {}, name)),
            ),
            ...rows,
          ],
          values,
        ),
      ),
      plot(chartPlot(chart), title),
    ),
    lines.size > MOST_CHART_ROWS &&
      el("p.note", {}, `The first ${MOST_CHART_ROWS} rows are shown. The CSV has all ${lines.size}.`),
  ];
  return { title, body: body.flat() };
}
