// Adds zoom, values under the pointer and filters. The page is whole without it.
"use strict";

const DEEPEST_ZOOM = 2000;
const TICK_SECONDS = [0.001, 0.01, 0.05, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 300, 900, 3600, 10800, 21600, 86400];

/** What a check box hides, and the elements that give it something to hide. */
const FILTERS = { requests: ".request", beliefs: ".believed, use.belief", arrows: ".arrow", observed: ".observed" };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function append(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function appendShape(parent, tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

/**
 * The value of a step line at a share of its width. Its path is `M x value`, then `H x V value` for each step.
 * @param {Element} path
 * @param {number} share
 */
function valueOnPath(path, share) {
  const x = share * (path.closest("svg")?.viewBox.baseVal.width ?? 0);
  const numbers = (path.getAttribute("d") ?? "").split(/[MHV ]/).slice(1);
  let value = "";
  for (let index = 0; index + 1 < numbers.length && Number(numbers[index]) <= x; index += 2) {
    value = numbers[index + 1];
  }
  return value;
}

class TimedFigure {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    this.tracks = /** @type {HTMLElement} */ (figure.querySelector(".tracks"));
    this.from = Number(figure.dataset.from);
    this.span = Number(figure.dataset.to) - this.from;
    /** Time 0 in seconds since 1970; NaN if there is no clock. */
    this.start = Number(figure.dataset.start);
    /** The part that shows, in shares of the whole. */
    this.view = { left: 0, width: 1 };
    /** @type {number | undefined} */
    this.dragStart = undefined;

    this.controls = append(figure, "div", { className: "controls" });
    figure.prepend(this.controls);
    figure.classList.add("scripted");
    this.cursor = append(this.tracks, "div", { className: "cursor", hidden: true });
    this.addButton("+", "Zoom in", () => this.scale(1 / 2));
    this.zoomedButtons = [
      this.addButton("\u2212", "Zoom out", () => this.scale(2)),
      this.addButton("\u2190", "Earlier", () => this.pan(-1 / 2)),
      this.addButton("\u2192", "Later", () => this.pan(1 / 2)),
      this.addButton("All", "Show all", () => this.show(0, 1)),
    ];
    this.addFilters();
    this.readout = append(this.controls, "output", {});
    this.followPointer();
    this.hover(undefined);
    new ResizeObserver(() => this.show(this.view.left, this.view.width)).observe(this.tracks);
  }

  /**
   * @param {string} textContent
   * @param {string} title
   * @param {() => void} onclick
   */
  addButton(textContent, title, onclick) {
    return append(this.controls, "button", { textContent, title, ariaLabel: title, onclick });
  }

  addFilters() {
    for (const [name, selector] of Object.entries(FILTERS)) {
      if (!this.tracks.querySelector(selector)) continue;
      const label = append(this.controls, "label", {});
      const box = append(label, "input", { type: "checkbox", name, checked: true });
      box.onchange = () => this.figure.classList.toggle(`no-${name}`, !box.checked);
      label.append(` ${name}`);
    }
    if (!this.tracks.querySelector("details")) return;
    const search = append(this.controls, "input", { type: "search", placeholder: "Charts named\u2026" });
    search.oninput = () => {
      for (const folded of this.tracks.querySelectorAll("details")) folded.open = search.value !== "";
      for (const chart of this.tracks.querySelectorAll(".chart")) {
        chart.toggleAttribute("hidden", !chart.getAttribute("data-name")?.includes(search.value));
      }
    };
  }

  followPointer() {
    /** @param {PointerEvent} event */
    const place = (event) => {
      const box = this.tracks.getBoundingClientRect();
      return Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1);
    };
    this.tracks.onpointerdown = (event) => {
      if (event.pointerType === "mouse" && event.button === 0) this.dragStart = place(event);
    };
    this.tracks.onpointermove = (event) => this.hover(place(event));
    this.tracks.onpointerleave = (event) => {
      this.endDrag(place(event));
      this.hover(undefined);
    };
    this.tracks.onpointerup = (event) => this.endDrag(place(event));
  }

  /** @param {number} end a share of the visible width */
  endDrag(end) {
    const start = this.dragStart ?? end;
    this.dragStart = undefined;
    if (Math.abs(end - start) < 0.01) return;
    this.show(this.view.left + Math.min(start, end) * this.view.width, Math.abs(end - start) * this.view.width);
    this.hover(end);
  }

  /** @param {number | undefined} place a share of the visible width */
  hover(place) {
    const share = this.view.left + (place ?? 0) * this.view.width;
    this.cursor.hidden = place === undefined;
    this.readout.value = place === undefined ? "Drag to zoom" : this.formatTime(this.from + share * this.span);
    if (place !== undefined) {
      const other = this.dragStart ?? place;
      this.cursor.style.left = `${100 * Math.min(place, other)}%`;
      this.cursor.style.width = `${100 * Math.abs(place - other)}%`;
    }
    for (const chart of this.tracks.querySelectorAll(".chart")) {
      // The first line of the legend is drawn last.
      const paths = [...chart.querySelectorAll(".plot .series")].reverse();
      chart.querySelectorAll("output").forEach((output, index) => {
        output.value = place === undefined ? "" : valueOnPath(paths[index], share);
      });
    }
  }

  /** @param {number} factor */
  scale(factor) {
    const width = Math.max(this.view.width * factor, 1 / DEEPEST_ZOOM);
    this.show(this.view.left + (this.view.width - width) / 2, width);
  }

  /** @param {number} widths */
  pan(widths) {
    this.show(this.view.left + widths * this.view.width, this.view.width);
  }

  /**
   * @param {number} wantedLeft
   * @param {number} wantedWidth
   */
  show(wantedLeft, wantedWidth) {
    const width = Math.min(Math.max(wantedWidth, 1 / DEEPEST_ZOOM), 1);
    const left = Math.min(Math.max(wantedLeft, 0), 1 - width);
    this.view = { left, width };
    this.figure.classList.toggle("zoomed", width < 1);
    for (const button of this.zoomedButtons) button.disabled = width === 1;
    for (const drawing of this.tracks.querySelectorAll(".zoom")) {
      drawing.setAttribute("x", `${(-100 * left) / width}%`);
      drawing.setAttribute("width", `${100 / width}%`);
    }
    const pixels = this.tracks.clientWidth / width;
    for (const label of this.tracks.querySelectorAll(".label")) {
      label.classList.toggle("fits", Number(label.getAttribute("data-needs")) <= pixels);
    }
    for (const axis of this.tracks.querySelectorAll(".axis .canvas")) this.drawTicks(axis);
  }

  /**
   * In a zoom, these replace the ticks that the page came with.
   * @param {Element} axis
   */
  drawTicks(axis) {
    axis.querySelector(".zoomed-ticks")?.remove();
    if (this.view.width === 1) return;
    const ticks = appendShape(axis, "g", { class: "zoomed-ticks" });
    const from = this.from + this.view.left * this.span;
    const span = this.view.width * this.span;
    const labelSpan = (span * 130) / this.tracks.clientWidth;
    const step = TICK_SECONDS.find((seconds) => seconds >= labelSpan) ?? Math.ceil(labelSpan / 86400) * 86400;
    const offset = (this.start || 0) % step;
    for (let tick = Math.ceil((from + offset) / step); tick * step - offset <= from + span - labelSpan / 2; tick++) {
      const time = tick * step - offset;
      const x = `${(100 * (time - from)) / span}%`;
      appendShape(ticks, "line", { class: "tick", x1: x, x2: x, y1: "6", y2: "17" });
      appendShape(ticks, "text", { class: "tick", x, dx: "5", y: "15" }).textContent = this.formatTime(time);
    }
  }

  /** @param {number} time in seconds from time 0 */
  formatTime(time) {
    const milliseconds = Math.round(((this.start || 0) + time) * 1000);
    if (!Number.isNaN(this.start)) {
      const text = new Date(milliseconds).toISOString().replace("T", " ").replace(/\.?0*Z/, "");
      return text.slice(this.span >= 86400 ? "1970-".length : "1970-01-01 ".length);
    }
    const parts = [Math.floor(milliseconds / 3.6e6), Math.floor(milliseconds / 6e4) % 60, (milliseconds % 6e4) / 1e3];
    return parts.map((amount, unit) => (amount ? amount + "hms"[unit] : "")).join("") || "0s";
  }
}

/** A picture for a white document is often wanted on a dark screen. */
function addThemeButton() {
  const header = /** @type {HTMLElement} */ (document.querySelector("header"));
  const root = document.documentElement;
  let dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const onclick = () => (root.className = (dark = !dark) ? "dark" : "light");
  header.prepend(append(header, "button", { className: "theme", textContent: "Light / dark", onclick }));
}

addThemeButton();
for (const figure of document.querySelectorAll("figure")) {
  if (figure.classList.contains("timed")) new TimedFigure(figure);
}
