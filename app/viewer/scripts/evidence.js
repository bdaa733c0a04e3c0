// The evidence side of a step: the pictures with their boxes, and what was read from them.

class EvidenceView {
  constructor(view, pictures) {
    this.pictures = pictures;
    this.sources = view.trace.item.evidence.map(
      ({ picture, source }, index) =>
        new PictureView(pictures[picture], [view.imageNames[index], source].filter(Boolean).join(": ")),
    );
    this.linked = [];
  }

  // Pointing at `element`, or giving it the focus, lights up `spots`: [evidence, box] pairs.
  link(element, spots) {
    this.linked.push([element, spots.map(String)]);
    for (const name of ["pointerenter", "focus"]) element.addEventListener(name, () => this.light(spots));
    for (const name of ["pointerleave", "blur"]) element.addEventListener(name, () => this.light([]));
    return element;
  }

  light(spots) {
    const lit = new Set(spots.map(String));
    this.sources.forEach((source, index) =>
      source.light(spots.filter(([evidence]) => evidence === index).map(([, box]) => box)),
    );
    for (const [element, own] of this.linked)
      element.classList.toggle(
        "tsv-lit",
        own.some((spot) => lit.has(spot)),
      );
  }

  text(pieces) {
    return pieces.map(([text, spots]) =>
      spots.length ? this.link(el("span.mention", { tabindex: 0 }, text), spots) : text,
    );
  }

  // Starts a step afresh. Returns the pictures that these observations read; with `all`, or if they read none, every one.
  marked(observations, trace, all) {
    this.linked = [];
    const shown = this.sources.map((source, index) => {
      const found = new Map(
        observations.flatMap((each) => boxesOf(each, index)).map((each) => [String(each.box), each]),
      );
      source.mark(
        [...found.values()].map(({ box, kind }) => {
          const mark = source.boxAt(kind ? `span.box.${kind}` : "span.box", box);
          return ["region", "panel"].includes(kind) ? mark : this.link(mark, [[index, box]]);
        }),
      );
      return found.size > 0 || observations.some(({ evidence }) => evidence === index);
    });
    const figures = this.sources.map((source, index) => {
      const { caption } = trace.item.evidence[index];
      return (
        (all || shown[index] || !shown.includes(true)) &&
        el("div", {}, source.root, caption && el("p.note.caption", {}, caption))
      );
    });
    return el("div.pictures", {}, figures);
  }

  crop({ crop }) {
    return crop && new PictureView(this.pictures[crop], "The region, enlarged").root;
  }

  // `corrections` are those in force at this turn. With `choose`, a value can be picked for correcting.
  parsed(observation, csv, corrections, choose) {
    const { evidence, table, chart } = observation;
    const own = corrections.filter((each) => each.evidence === evidence && !each.chart === !chart);
    const values = {
      choose,
      link: (cell, box) => this.link(cell, [[evidence, box]]),
      isCorrected: (place) => own.some((each) => String(each.place) === String(place)),
    };
    const { title, body } = table ? tableView(observation, values) : chartView(observation, values);
    const download = button(".small", "csv", "Download CSV", () =>
      saveText(`${table ? "table" : "chart"}.csv`, csv, "text/csv"),
    );
    const caption = el("span.grow", {}, title, choose && ". Choose a value to correct it.");
    return el("figure.parsed", {}, el("figcaption.bar", {}, caption, download), body);
  }
}

// What an observation took from one picture.
function boxesOf({ evidence, boxes, computation, table, chart, crop }, index) {
  const doubt = (confidence) => confidence < DOUBTFUL && "unsure";
  if (computation) {
    const readings = computation.readings.filter((reading) => reading.evidence === index && reading.box);
    return readings.map(({ box, confidence }) => ({ box, kind: doubt(confidence) }));
  }
  if (evidence !== index) return [];
  const confidences = new Map(table?.cells.map(({ box, confidence }) => [String(box), confidence]));
  return boxes.map((box, place) => ({
    box,
    kind: crop ? "region" : chart && !place ? "panel" : doubt(confidences.get(String(box))),
  }));
}
