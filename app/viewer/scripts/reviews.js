// What reviewers said of a trace, and the form in which this one says it.

// Storage can be forbidden, as in a Space that is embedded in another site.
const reviewer = {
  name: null,
  get() {
    try {
      this.name ??= localStorage.getItem("toolsciver-reviewer");
    } catch {}
    return this.name ?? this.set(`Reviewer ${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`);
  },
  set(name) {
    try {
      localStorage.setItem("toolsciver-reviewer", name);
    } catch {}
    return (this.name = name);
  },
};

function markText(agreed) {
  return agreed ? "✓ Agreed" : "✗ Disagreed";
}

function reviewList(reviews) {
  const item = ({ reviewer: name, turn, agreed, label, note, time }) =>
    el(
      "li",
      { "data-agreed": String(agreed) },
      el("strong", {}, markText(agreed)),
      ` with ${turn === null ? "the verdict" : `turn ${turn + 1}`}${label ? `; the claim is ${label}` : ""} `,
      el("span.note", {}, `${name}, ${new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`),
      note && el("p.prose", {}, note),
    );
  return reviews.length > 0 && el("ul.reviews", {}, reviews.map(item));
}

// `draft` is {aboutTurn, notes, label}, kept by the caller so that stepping loses nothing that was typed.
function reviewForm(trace, turn, draft, { save, rerender }) {
  const about = draft.aboutTurn && turn !== null ? turn : null;
  const mine = trace.reviews.find((review) => review.reviewer === reviewer.get() && review.turn === about);
  const note = el("textarea", { rows: 2, "data-key": "note", oninput: () => draft.notes.set(about, note.value) });
  note.value = draft.notes.get(about) ?? mine?.note ?? "";
  const name = el("input", { value: reviewer.get(), "data-key": "reviewer", oninput: () => reviewer.set(name.value) });
  const scopes = [[false, "Is the verdict right?"], ...(turn === null ? [] : [[true, `Is turn ${turn + 1} sound?`]])];
  const scope = picker("scope", scopes, about !== null, (aboutTurn) => rerender(Object.assign(draft, { aboutTurn })));
  const labels = [
    [null, "not said"],
    ["supported", "supported"],
    ["refuted", "refuted"],
  ];
  const label = picker("label", labels, (draft.label ??= mine?.label ?? null), (chosen) => (draft.label = chosen));
  const mark = (agreed, text) => {
    const send = () => save({ reviewer: name.value, turn: about, agreed, note: note.value, label: draft.label });
    return button("", text, text, send, { "aria-pressed": String(mine?.agreed === agreed) });
  };
  return el(
    "div.review",
    {},
    el(
      "div.bar",
      {},
      field("Question", scope),
      about === null && trace.verdict === "inconclusive" && field("The claim is", label),
      field("Your name", name),
    ),
    field("Note", note),
    el(
      "div.bar",
      {},
      mark(true, "✓ Agree"),
      mark(false, "✗ Disagree"),
      el("span.note", {}, "Either saves the note too."),
    ),
  );
}
