// Times on a figure's axis, and the values of its step lines.

const TICK_SECONDS = [
  0.001, 0.01, 0.05, 0.1, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 900, 1800, 3600, 10800, 21600, 86400,
];

/** A figure's stretch of time, in seconds. A share is a place on it, from 0 to 1. */
class TimeScale {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.from = Number(figure.dataset.from);
    this.span = Number(figure.dataset.to) - this.from;
    /** Time 0 in seconds since 1970; NaN if there is no clock. */
    this.start = Number(figure.dataset.start);
  }

  /** @param {number} share */
  time(share) {
    return this.from + share * this.span;
  }

  /** @param {number} time */
  share(time) {
    return (time - this.from) / this.span;
  }

  /**
   * @param {number} time
   * @param {number} [unit] to round to
   * @param {boolean} [dated] with the whole date
   */
  format(time, unit = 0.001, dated = false) {
    const milliseconds = Math.round(Math.round(((this.start || 0) + time) / unit) * unit * 1000);
    if (!Number.isNaN(this.start)) {
      const text = new Date(milliseconds).toISOString().replace("T", " ").replace(/\.?0*Z/, "");
      return dated ? text : text.slice(this.span >= 86400 ? "1970-".length : "1970-01-01 ".length);
    }
    const parts = [Math.floor(milliseconds / 3.6e6), Math.floor(milliseconds / 6e4) % 60, (milliseconds % 6e4) / 1e3];
    return parts.map((amount, index) => (amount ? amount + "hms"[index] : "")).join("") || "0s";
  }

  /**
   * In a zoom, these replace the ticks that the page came with.
   * @param {Element} axis
   * @param {{left: number, width: number}} view
   */
  drawTicks(axis, view) {
    axis.querySelector(".zoomed-ticks")?.remove();
    if (view.width === 1 || axis.clientWidth === 0) return;
    const ticks = appendShape(axis, "g", { class: "zoomed-ticks" });
    const from = this.time(view.left);
    const span = view.width * this.span;
    // The margin allows for labels that are longer than the last.
    /** @param {number} step @returns {number} the seconds that one of its labels covers */
    const cover = (step) => (span * (7 * this.format(from + span, step).length + 26)) / axis.clientWidth;
    const step = TICK_SECONDS.find((each) => each >= cover(each)) ?? Math.ceil(cover(86400) / 86400) * 86400;
    const offset = (this.start || 0) % step;
    const first = Math.ceil((from + offset) / step - 1e-6);
    for (let tick = first; tick * step - offset <= from + span - 0.8 * cover(step); tick++) {
      const time = tick * step - offset;
      const x = `${(100 * (time - from)) / span}%`;
      appendShape(ticks, "line", { class: "tick", x1: x, x2: x, y1: 6, y2: 17 });
      appendShape(ticks, "text", { class: "tick", x, dx: 5, y: 15 }).textContent = this.format(time);
    }
  }
}

/** @type {WeakMap<Element, {share: number, value: string}[]>} */
const parsedLines = new WeakMap();

/**
 * The steps of a line. Its path is `M x value`, then `H x V value` for each step.
 * @param {Element} path
 */
function stepsOfLine(path) {
  let steps = parsedLines.get(path);
  if (!steps) {
    const width = path.closest("svg")?.viewBox.baseVal.width ?? 1;
    const pairs = (path.getAttribute("d") ?? "").matchAll(/[MH]([\d.]+)[ V](-?\d+)/g);
    steps = Array.from(pairs, ([, x, value]) => ({ share: Number(x) / width, value }));
    parsedLines.set(path, steps);
  }
  return steps;
}

/**
 * Writes each line's value into the chart's legend, and gives them all as a sentence.
 * @param {Element} chart
 * @param {number} share before 0, the values are taken out
 */
function showValues(chart, share) {
  // The first line of the legend is drawn last.
  const paths = [...chart.querySelectorAll(".plot .series")].reverse();
  const values = [...chart.querySelectorAll("output")].map((output, index) => {
    const value = stepsOfLine(paths[index]).filter((step) => step.share <= share).pop()?.value ?? "";
    output.value = value && paths[index].hasAttribute("data-folded") ? `\u2248${value}` : value;
    return output.value && `${output.previousSibling?.textContent} ${output.value}`;
  });
  return `${chart.getAttribute("data-name")}: ${values.filter(Boolean).join("; ")}.`;
}
