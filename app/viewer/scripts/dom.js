// Builds elements. Strings only ever become text nodes, so nothing in a trace can become markup.

function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.map((each) => `tsv-${each}`));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value);
  }
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

function section(title, ...children) {
  return el("section.section", {}, el("h3", {}, title), ...children);
}

function fixed(number) {
  return String(Number(number.toFixed(3)) + 0).replace("-", "−");
}

function signed(number) {
  return number >= 0.0005 ? `+${fixed(number)}` : fixed(number);
}

function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function percent(share) {
  return `${Math.round(100 * share)}%`;
}

// A control's `key` lets it keep the focus when the page around it is drawn again.
function button(tag, key, text, onclick, attributes = {}) {
  return el(`button${tag}`, { type: "button", "data-key": key, onclick, ...attributes }, text);
}

function field(label, control) {
  return el("label.field", {}, el("span", {}, label), control);
}

// `choices` are [value, text] pairs.
function picker(key, choices, chosen, choose) {
  const options = choices.map(([value, text]) => el("option", { selected: value === chosen && "" }, text));
  return el(
    "select",
    { "data-key": key, onchange: (event) => choose(choices[event.target.selectedIndex][0]) },
    options,
  );
}

function scrolling(label, ...children) {
  return el("div.scroll", { tabindex: 0, role: "region", "aria-label": label }, ...children);
}

function redraw(root, children) {
  const key = root.contains(document.activeElement) && document.activeElement.dataset.key;
  purgePlots(root);
  root.replaceChildren(...children.flat().filter(Boolean));
  drawPlots(root);
  if (key) focusOn(root, key, { preventScroll: true });
}

function focusOn(root, key, options) {
  root.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus(options);
}

function saveText(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function loadScript(src) {
  return new Promise((onload, reject) => {
    document.head.append(el("script", { src, onload, onerror: () => reject(new Error(`Cannot load ${src}.`)) }));
  });
}
