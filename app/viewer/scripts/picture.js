// A source image that zooms and pans, with boxes drawn on it. A person can draw one of their own.

const ZOOM_STEP = 1.5;
const MOST_ZOOM = 12;
const TOOL_SCALE = 1000;

class PictureView {
  constructor(picture, title) {
    Object.assign(this, { picture, zoom: 1, scroll: [0, 0], ondraw: null });
    this.marks = el("div", {});
    this.lights = el("div", {});
    this.frame = el(
      "div.frame",
      {},
      el("img", { src: picture.url, alt: title, draggable: "false" }),
      this.marks,
      this.lights,
    );
    this.port = el(
      "div.port",
      {
        tabindex: 0,
        role: "group",
        "aria-label": `${title}. Plus and minus zoom.`,
        onpointerdown: (event) => this.drag(event),
        onwheel: (event) => this.onWheel(event),
        onkeydown: (event) => this.onKey(event),
        onscroll: () => (this.scroll = [this.port.scrollLeft, this.port.scrollTop]),
      },
      this.frame,
    );
    const control = (name, text, act) => button(".small", `${name} ${title}`, text, act, { "aria-label": name });
    const controls = [
      control("Zoom out", "−", () => this.zoomTo(this.zoom / ZOOM_STEP)),
      control("Zoom in", "+", () => this.zoomTo(this.zoom * ZOOM_STEP)),
      control("Fit", "Fit", () => this.zoomTo(1)),
    ];
    this.root = el("figure.picture", {}, el("figcaption.bar", {}, el("span.grow", {}, title), controls), this.port);
    this.root.style.setProperty("--aspect", picture.width / picture.height);
    this.root.style.setProperty("--natural", `${picture.width}px`);
  }

  boxAt(tag, [left, top, right, bottom]) {
    const { width, height } = this.picture;
    const mark = el(tag, {});
    const share = (pixels, whole) => `${(100 * pixels) / whole}%`;
    Object.assign(mark.style, {
      left: share(left, width),
      top: share(top, height),
      width: share(right - left, width),
      height: share(bottom - top, height),
    });
    return mark;
  }

  mark(elements) {
    this.marks.replaceChildren(...elements);
    this.lights.replaceChildren();
    this.drawWith(null);
  }

  // An element forgets how far it was scrolled when it is moved in the page.
  restore() {
    if (this.zoom > 1) this.port.scrollTo(...this.scroll);
  }

  light(boxes) {
    this.lights.replaceChildren(...boxes.map((box) => this.boxAt("span.light", box)));
    const [lit, port] = [this.lights.firstChild, this.port];
    if (!lit || this.zoom === 1 || port.matches(":hover")) return;
    const [inner, outer] = [lit.getBoundingClientRect(), port.getBoundingClientRect()];
    port.scrollBy(
      inner.x - outer.x + (inner.width - outer.width) / 2,
      inner.y - outer.y + (inner.height - outer.height) / 2,
    );
  }

  // `ondraw` is given each box that is dragged out, on the tools' scale. `box` is the one so far.
  drawWith(ondraw, box = null) {
    this.ondraw = ondraw;
    this.port.classList.toggle("tsv-drawing", Boolean(ondraw));
    this.frame.querySelector(".tsv-drawn")?.remove();
    const sides = [this.picture.width, this.picture.height];
    if (box)
      this.frame.append(
        this.boxAt(
          "span.drawn",
          box.map((edge, index) => (edge * sides[index % 2]) / TOOL_SCALE),
        ),
      );
  }

  // Keeps the point under the pointer, or else the middle, where it is.
  zoomTo(zoom, pointer) {
    const [outer, before] = [this.port.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const [x, y] = pointer ?? [outer.x + outer.width / 2, outer.y + outer.height / 2];
    this.zoom = Math.min(Math.max(zoom, 1), MOST_ZOOM);
    this.root.style.setProperty("--zoom", this.zoom);
    this.port.classList.toggle("tsv-zoomed", this.zoom > 1);
    const after = this.frame.getBoundingClientRect();
    const grown = after.width / before.width;
    this.port.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.zoomTo(this.zoom * ZOOM_STEP ** (-event.deltaY / 200), [event.clientX, event.clientY]);
  }

  onKey(event) {
    const zoom = { "+": this.zoom * ZOOM_STEP, "=": this.zoom * ZOOM_STEP, "-": this.zoom / ZOOM_STEP, 0: 1 }[
      event.key
    ];
    if (zoom && !event.ctrlKey && !event.metaKey) this.zoomTo(zoom);
  }

  drag(start) {
    if (start.button || (!this.ondraw && start.pointerType !== "mouse")) return;
    const from = this.onScale(start);
    const move = (event) => {
      if (!this.ondraw) return this.port.scrollBy(-event.movementX, -event.movementY);
      const to = this.onScale(event);
      const box = [Math.min, Math.max].flatMap((pick) => [pick(from[0], to[0]), pick(from[1], to[1])]);
      if (box[0] < box[2] && box[1] < box[3]) this.ondraw(box);
    };
    this.port.setPointerCapture(start.pointerId);
    this.port.addEventListener("pointermove", move);
    this.port.addEventListener("lostpointercapture", () => this.port.removeEventListener("pointermove", move), {
      once: true,
    });
  }

  onScale({ clientX, clientY }) {
    const { x, y, width, height } = this.frame.getBoundingClientRect();
    return [(clientX - x) / width, (clientY - y) / height].map((share) =>
      Math.round(TOOL_SCALE * Math.min(Math.max(share, 0), 1)),
    );
  }
}
