// A figure on a time axis: its zoom, its filters, and the values of its lines at a moment.

const DEEPEST_ZOOM = 2000;
const LEAST_DRAG = 8; // in pixels; less is a click

/** What a check box hides, and the elements that give it something to hide. */
const FILTERS = { beliefs: ".believed, use.belief", arrows: ".arrow", observed: ".observed" };

class TimedFigure extends Figure {
  /**
   * @param {HTMLElement} figure
   * @param {(changed: TimedFigure) => void} onChange of what `state` gives
   */
  constructor(figure, onChange) {
    super(figure);
    this.onChange = onChange;
    this.scale = new TimeScale(figure);
    /** The part that shows, in shares of the whole. */
    this.view = { left: 0, width: 1 };
    /** @type {Map<number, number>} for each pointer that is down, the share at which it came down */
    this.grips = new Map();
    /** @type {Map<number, number>} and where it is now, in shares of the visible width */
    this.places = new Map();
    this.dragged = false;

    this.cursor = append(this.tracks, "div", { className: "cursor", hidden: true });
    this.lanes = /** @type {HTMLDetailsElement | null} */ (this.tracks.querySelector("details.lanes"));
    // The browser opens it only after the click.
    this.lanes?.querySelector("summary")?.addEventListener("click", () => setTimeout(() => onChange(this)));
    for (const output of this.tracks.querySelectorAll("output")) output.ariaLive = "off";
    const tools = append(this.controls, "span", {});
    this.controls.prepend(tools);
    this.addButton(tools, "+", "Zoom in", () => this.zoom(1 / 2));
    this.zoomedButtons = [
      this.addButton(tools, "\u2212", "Zoom out", () => this.zoom(2)),
      this.addButton(tools, "\u2190", "Earlier", () => this.pan(-1 / 2)),
      this.addButton(tools, "\u2192", "Later", () => this.pan(1 / 2)),
      this.addButton(tools, "All", "Show all", () => this.move(0, 1)),
    ];
    const filters = append(tools, "span", {});
    this.boxes = this.addFilters(filters);
    this.addSearch(tools);
    this.sharing.prepend(this.addButton(this.sharing, "Link", "Copy a link to this view", () => this.copyLink()));
    this.followPointers();
    this.layOut();
  }

  hint() {
    return matchMedia("(pointer: coarse)").matches ? "Tap to read, pinch to zoom" : "Click to read, drag to zoom";
  }

  keyHint() {
    return "\u2190 \u2192 read values, \u2191 \u2193 go through the steps, + \u2212 0 zoom";
  }

  /** @param {Element} parent */
  addFilters(parent) {
    const wanted = Object.entries(FILTERS).filter(([, selector]) => this.tracks.querySelector(selector));
    return wanted.map(([name]) => {
      const label = append(parent, "label", {});
      const box = append(label, "input", { type: "checkbox", name, checked: true });
      label.append(` ${name}`);
      box.onchange = () => this.move(this.view.left, this.view.width);
      return box;
    });
  }

  /** @param {Element} parent */
  addSearch(parent) {
    const folds = [...this.tracks.querySelectorAll("details")].filter((fold) => fold !== this.lanes);
    if (folds.length === 0) return;
    const words = "Charts named\u2026";
    const search = append(parent, "input", { type: "search", placeholder: words, ariaLabel: words });
    search.oninput = () => {
      for (const fold of folds) fold.open = search.value !== "";
      for (const chart of this.tracks.querySelectorAll(".chart")) {
        chart.toggleAttribute("hidden", !chart.getAttribute("data-name")?.includes(search.value));
      }
    };
  }

  // ---- The link ----

  /** Such as `36-54,lanes,no-arrows`; empty if the figure is as it came. */
  state() {
    const { left, width } = this.view;
    const range = [left, left + width].map((share) => Number(this.scale.time(share).toFixed(3))).join("-");
    const hidden = this.boxes.filter((box) => !box.checked).map((box) => `no-${box.name}`);
    return [width < 1 && range, this.lanes?.open && "lanes", ...hidden].filter(Boolean).join(",");
  }

  /** @param {string} state in which what is not understood is passed over */
  restore(state) {
    const words = state.split(",");
    if (this.lanes) this.lanes.open = words.includes("lanes");
    for (const box of this.boxes) box.checked = !words.includes(`no-${box.name}`);
    const [left, right] = words[0].split("-").map((time) => clamp(this.scale.share(parseFloat(time)), 0, 1));
    if (left < right) this.show(left, right - left);
    else this.show(0, 1);
  }

  async copyLink() {
    this.onChange(this);
    try {
      await navigator.clipboard.writeText(location.href);
      this.status.value = "Link copied";
    } catch {
      this.status.value = "Copy the link from the address bar";
    }
  }

  pictureRange() {
    const { left, width } = this.view;
    const unit = width * this.scale.span > 10 ? 0.1 : 0.001;
    const from = this.scale.format(this.scale.time(left), unit, true);
    const to = this.scale.format(this.scale.time(left + width), unit);
    return `${from} to ${to}${Number.isNaN(this.scale.start) ? "" : " UTC"}`;
  }

  // ---- Mouse and fingers ----

  /** @param {MouseEvent} event @returns {number} a share of the visible width */
  placeOf(event) {
    const box = this.tracks.getBoundingClientRect();
    return clamp((event.clientX - box.left) / box.width, 0, 1);
  }

  /** @param {MouseEvent} event */
  stopAt(event) {
    return { share: this.view.left + this.placeOf(event) * this.view.width };
  }

  followPointers() {
    this.tracks.onpointerdown = (event) => {
      if (event.button !== 0) return;
      this.dragged = false;
      this.grips.set(event.pointerId, this.stopAt(event).share);
      this.places.set(event.pointerId, this.placeOf(event));
    };
    this.tracks.onpointermove = (event) => {
      if (this.grips.has(event.pointerId)) this.places.set(event.pointerId, this.placeOf(event));
      if (this.grips.size === 2) this.pinch();
      else if (event.pointerType === "mouse") this.point(this.stopAt(event).share, this.grips.get(event.pointerId));
      else if (!this.dragged) this.read(this.stopAt(event));
    };
    this.tracks.onpointerup = this.tracks.onpointercancel = (event) => this.release(event);
    this.tracks.onpointerleave = (event) => {
      this.release(event);
      this.point(this.stop?.share);
    };
  }

  /** Keeps under each of two fingers the moment that it came down on. */
  pinch() {
    const [one, other] = this.grips.values();
    const [onePlace, otherPlace] = this.places.values();
    const width = (other - one) / (otherPlace - onePlace);
    this.dragged = true;
    if (!(width > 0)) return;
    const allowed = clamp(width, 1 / DEEPEST_ZOOM, 1);
    this.show((one + other - (onePlace + otherPlace) * allowed) / 2, allowed);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const start = this.grips.get(event.pointerId);
    this.grips.delete(event.pointerId);
    this.places.delete(event.pointerId);
    if (start === undefined) return;
    const end = this.stopAt(event).share;
    const pixels = (Math.abs(end - start) / this.view.width) * this.tracks.clientWidth;
    if (event.pointerType === "mouse" && pixels >= LEAST_DRAG) {
      this.dragged = true;
      this.show(Math.min(start, end), Math.abs(end - start));
    }
    if (this.dragged) this.onChange(this);
  }

  /** @param {MouseEvent} event */
  click(event) {
    if (this.dragged && event.detail > 0) event.preventDefault();
    else super.click(event);
  }

  // ---- Keyboard ----

  /**
   * @param {string} key
   * @param {boolean} shifted
   */
  press(key, shifted) {
    const steps = () => super.stops().filter((stop) => stop.mark?.matches(".step .pin"));
    const direction = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
    const edge = this.view.left + (direction > 0 ? -1e-9 : this.view.width + 1e-9);
    if (key === "ArrowRight" || key === "ArrowLeft") {
      if (shifted) this.pan(direction / 2);
      else this.step(this.stops(), direction, edge);
    } else if ((key === "ArrowDown" || key === "ArrowUp") && steps().length > 0) this.step(steps(), direction);
    else if (key === "+" || key === "=" || key === "-") this.zoom(key === "-" ? 2 : 1 / 2);
    else if (key === "0") this.move(0, 1);
    else return super.press(key, shifted);
    return true;
  }

  /** How far, as a share, rounding may have put a step of a line after the mark of the same moment. */
  slack() {
    return Math.min(5e-6, 0.005 / this.scale.span) + 5e-8;
  }

  /** The marks, and the other moments at which a line changes. */
  stops() {
    const lines = displayed(this.tracks, ".plot .series");
    const changes = new Set(lines.flatMap((path) => stepsOfLine(path).map((step) => step.share)));
    /** @type {Stop[]} */
    const all = [...super.stops(), ...Array.from(changes, (share) => ({ share }))];
    all.sort((one, other) => one.share - other.share);
    return all.filter((stop, index) => {
      const beside = [all[index - 1], all[index + 1]];
      return stop.mark || !beside.some((other) => other?.mark && Math.abs(other.share - stop.share) <= this.slack());
    });
  }

  /** @param {Stop | undefined} stop */
  goTo(stop) {
    const { left, width } = this.view;
    if (stop && (stop.share < left || stop.share > left + width)) this.move(stop.share - width / 2, width);
    super.goTo(stop);
  }

  // ---- Values ----

  /** @param {Stop | undefined} stop */
  read(stop) {
    super.read(stop);
    const values = this.point(stop?.share);
    // The legends show them, but a screen reader has only this.
    if (values) append(this.reading, "span", { className: "spoken", textContent: values });
  }

  /**
   * Puts the cursor on a moment, and gives its values as text.
   * @param {number | undefined} share
   * @param {number} [other] the other end of a drag
   */
  point(share, other = share) {
    const { left, width } = this.view;
    const shows = share !== undefined && share >= left - 1e-9 && share <= left + width + 1e-9;
    this.cursor.hidden = !shows;
    const chosen = share === this.stop?.share;
    const moment = shows ? share + (chosen && this.stop?.mark ? this.slack() : 0) : -1;
    const values = displayed(this.tracks, ".chart").map((chart) => showValues(chart, moment));
    if (!shows || other === undefined) {
      this.status.value = this.hint();
      return "";
    }
    this.cursor.style.left = `${(100 * (Math.min(share, other) - left)) / width}%`;
    this.cursor.style.width = `${(100 * Math.abs(share - other)) / width}%`;
    const seconds = width * this.scale.span;
    const unit = chosen || seconds < 20 ? 0.01 : seconds < 3600 ? 0.1 : 1;
    this.status.value = this.scale.format(this.scale.time(share), unit);
    return [`At ${this.status.value}.`, ...values].join(" ");
  }

  // ---- Zoom ----

  /** @param {number} factor of the visible time; what is being read stays in place, or else the middle */
  zoom(factor) {
    const { left, width } = this.view;
    const read = this.stop?.share ?? NaN;
    const fixed = read >= left && read <= left + width ? read : left + width / 2;
    const wanted = clamp(width * factor, 1 / DEEPEST_ZOOM, 1);
    this.move(fixed - ((fixed - left) * wanted) / width, wanted);
  }

  /** @param {number} widths */
  pan(widths) {
    this.move(this.view.left + widths * this.view.width, this.view.width);
  }

  /**
   * @param {number} left
   * @param {number} width
   */
  move(left, width) {
    this.show(left, width);
    this.onChange(this);
  }

  /**
   * @param {number} left
   * @param {number} wantedWidth
   */
  show(left, wantedWidth) {
    const width = clamp(wantedWidth, 1 / DEEPEST_ZOOM, 1);
    this.view = { left: clamp(left, 0, 1 - width), width };
    this.layOut();
    this.point(this.stop?.share);
  }

  layOut() {
    const { left, width } = this.view;
    this.figure.classList.toggle("zoomed", width < 1);
    for (const box of this.boxes) this.figure.classList.toggle(`no-${box.name}`, !box.checked);
    for (const button of this.zoomedButtons) button.disabled = width === 1;
    const pixels = this.tracks.clientWidth / width;
    for (const drawing of this.tracks.querySelectorAll(".zoom")) {
      drawing.setAttribute("x", `${(-100 * left) / width}%`);
      drawing.setAttribute("width", `${100 / width}%`);
    }
    for (const label of this.tracks.querySelectorAll(".label")) {
      label.classList.toggle("fits", Number(label.getAttribute("data-needs")) <= pixels);
    }
    for (const label of this.tracks.querySelectorAll("text[data-until]")) this.keepInView(label, pixels);
    if (width < 1) this.hideCutLabels();
    for (const row of this.tracks.querySelectorAll(".row")) this.placeCaption(/** @type {HTMLElement} */ (row));
    for (const axis of this.tracks.querySelectorAll(".axis .canvas")) this.scale.drawTicks(axis, this.view);
    super.layOut();
  }

  hideCutLabels() {
    const frame = this.tracks.getBoundingClientRect();
    const cut = [...this.tracks.querySelectorAll("text.fits")].filter((label) => {
      const box = label.getBoundingClientRect();
      return box.left < frame.left - 2 || box.right > frame.right + 2;
    });
    for (const label of cut) label.classList.remove("fits");
  }

  /**
   * The label of a stretch that begins out of view moves to the edge, if it has room there.
   * @param {Element} label
   * @param {number} pixels across the whole figure
   */
  keepInView(label, pixels) {
    const hidden = (this.view.left - parseFloat(label.getAttribute("x") ?? "") / 100) * pixels;
    const room = (Number(label.getAttribute("data-until")) - this.view.left) * pixels;
    label.removeAttribute("transform");
    if (hidden <= 0 || room <= 0) return;
    label.setAttribute("transform", `translate(${hidden})`);
    const box = label.getBoundingClientRect();
    const covers = [...(label.parentElement?.querySelectorAll("text.fits") ?? [])].some((other) => {
      const { left, right, top } = other.getBoundingClientRect();
      return other !== label && left < box.right && right > box.left && Math.abs(top - box.top) < box.height;
    });
    label.classList.toggle("fits", !covers && box.width + 10 <= room);
  }

  /**
   * A caption stands on the wider side of its mark, and waits at the edge while that is out of view. Without a
   * zoom, this is where row.cpp puts it.
   * @param {HTMLElement} row
   */
  placeCaption(row) {
    const { left, width } = this.view;
    const [from, to] = [row.dataset.from, row.dataset.to].map((share) => (Number(share) - left) / width);
    const away = to < -1e-6 ? "\u2190 " : from > 1 + 1e-6 ? "\u2192 " : "";
    row.style.setProperty("--x", String(clamp(from, 0, 1)));
    row.classList.toggle("before", from > 0.5);
    row.classList.toggle("outside", away !== "");
    /** @type {Element} */ (row.querySelector(".away")).textContent = away;
  }
}
