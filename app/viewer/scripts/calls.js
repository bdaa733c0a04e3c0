// The forms in which a person makes a call or corrects a value.

function editorForm(title, submitText, { submit, cancel }, ...controls) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const onkeydown = (event) => event.key === "Escape" && cancel?.();
  const actions = el(
    "div.bar",
    {},
    el("button.primary", { "data-key": "submit" }, submitText),
    cancel && button("", "cancel", "Cancel", cancel),
  );
  return el("form.editor", { onsubmit, onkeydown, "aria-label": title }, el("h3", {}, title), ...controls, actions);
}

function correctionForm(draft, submitText, actions) {
  const input = el("input", { value: draft.text, "data-key": "correction", oninput: () => (draft.text = input.value) });
  return editorForm(
    "Correct this value",
    submitText,
    actions,
    field(`It was read as “${draft.before}”. It should be`, input),
  );
}

// Holds what was typed, so that it outlives the form.
class CallEditor {
  constructor(tools, imageNames, turn) {
    const given = turn?.call?.arguments ?? {};
    const text = (value) => (Array.isArray(value) ? value.join(", ") : String(value));
    Object.assign(this, { tools, imageNames });
    this.tool = tools.find(({ name }) => name === turn?.call?.name) ?? tools.at(-1);
    this.image = turn?.observation?.evidence ?? 0;
    this.values = new Map(Object.entries(given).map(([name, value]) => [name, text(value)]));
  }

  get box() {
    const edges = (this.values.get("box") ?? "")
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(Number);
    return edges.length === 4 && edges.every(Number.isFinite) ? edges : null;
  }

  get call() {
    const given = this.tool.fields.map(({ name }) => [
      name,
      (name === "box" && this.box) || this.values.get(name)?.trim(),
    ]);
    const image = this.tool.takesImage ? { image_path: this.imageNames[this.image] } : {};
    return { name: this.tool.name, arguments: { ...image, ...Object.fromEntries(given.filter(([, value]) => value)) } };
  }

  view(title, submitText, actions, pictures, rerender) {
    const choose = (property) => (value) => {
      this[property] = value;
      rerender();
    };
    const tools = picker(
      "tool",
      this.tools.map((tool) => [tool, tool.name]),
      this.tool,
      choose("tool"),
    );
    const images = picker(
      "image",
      this.imageNames.map((name, index) => [index, name]),
      this.image,
      choose("image"),
    );
    const inputs = this.tool.fields.map(({ name, required }) => this.input(name, required, pictures, images));
    const several = this.tool.takesImage && this.imageNames.length > 1;
    const manual = el(
      "details",
      {},
      el("summary", {}, `How to use ${this.tool.name}`),
      el("p.note", {}, this.tool.name, this.tool.manual),
    );
    return editorForm(
      title,
      submitText,
      actions,
      el("div.bar", {}, field("Tool", tools), several && field("Image", images)),
      inputs,
      manual,
    );
  }

  input(name, required, pictures, images) {
    const input = el(name === "expression" ? "textarea.code" : "input", {
      required: required && "",
      rows: 3,
      spellcheck: "false",
      "data-key": name,
    });
    const showBox = () =>
      pictures.forEach((picture, index) => {
        const ondraw = (box) => {
          this.image = images.selectedIndex = index;
          this.values.set(name, (input.value = box.join(", ")));
          showBox();
        };
        picture.drawWith(ondraw, index === this.image && this.box);
      });
    input.value = this.values.get(name) ?? "";
    input.addEventListener("input", () => {
      this.values.set(name, input.value);
      if (name === "box") showBox();
    });
    if (name !== "box") return field(capital(name), input);
    showBox();
    return field(
      `Box${required ? "" : " (optional)"}: drag on the image, or type left, top, right, bottom from 0 to 1000`,
      input,
    );
  }
}
