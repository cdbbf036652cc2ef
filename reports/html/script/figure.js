// What every figure can do: tell of its marks by mouse, finger and keyboard, and save itself as a picture.

/** A shape with a tip, or the pin of a caption. */
const MARKS = ".pin, .canvas :has(> title)";
/** How many pixels a click may be off. */
const REACH = { mouse: 8, finger: 22 };

/**
 * Where the arrow keys stop. `share` is the place across the whole figure, from 0 to 1.
 * @typedef {{share: number, mark?: Element}} Stop
 */

/** @param {Element} mark */
function shareOfMark(mark) {
  if (mark.matches(".pin")) return Number(mark.closest(".row")?.getAttribute("data-from"));
  const shape = mark.matches("g") ? mark.lastElementChild : mark;
  return parseFloat(shape?.getAttribute("x2") ?? shape?.getAttribute("x") ?? "0") / 100;
}

class Figure {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    this.tracks = /** @type {HTMLElement} */ (figure.querySelector(".tracks"));
    /** @type {Stop | undefined} what is being read */
    this.stop = undefined;
    this.byMouse = true;

    figure.classList.add("scripted");
    this.controls = append(figure, "div", { className: "controls" });
    figure.prepend(this.controls);
    this.status = append(this.controls, "output", { value: this.hint() });
    this.sharing = append(this.controls, "span", { className: "sharing" });
    this.addButton(this.sharing, "SVG", "Save as SVG", () => this.save("svg"));
    this.addButton(this.sharing, "PNG", "Save as PNG", () => this.save("png"));
    this.ring = append(this.tracks, "div", { className: "ring", hidden: true });
    this.reading = append(figure, "div", { className: "reading", role: "status" });
    this.tracks.after(this.reading);

    Object.assign(this.tracks, { tabIndex: 0, role: "application", ariaLabel: `Figure. ${this.keyHint()}` });
    this.tracks.onkeydown = (event) => {
      if (event.target !== this.tracks || event.ctrlKey || event.altKey || event.metaKey) return;
      if (this.press(event.key, event.shiftKey)) event.preventDefault();
    };
    this.tracks.onfocus = () => {
      if (this.tracks.matches(":focus-visible")) this.status.value = this.keyHint();
    };
    this.tracks.addEventListener("pointerdown", (event) => (this.byMouse = event.pointerType === "mouse"));
    this.tracks.onclick = (event) => this.click(event);
    this.tracks.ondragstart = (event) => event.preventDefault();
    new ResizeObserver(() => this.layOut()).observe(this.tracks);
  }

  hint() {
    return "Click or tap a mark to read it";
  }

  keyHint() {
    return "\u2190 \u2192 read the marks";
  }

  /**
   * @param {Element} parent
   * @param {string} textContent
   * @param {string} title
   * @param {() => void} onclick
   */
  addButton(parent, textContent, title, onclick) {
    return append(parent, "button", { textContent, title, ariaLabel: title, onclick });
  }

  /** @returns {Stop[]} from left to right */
  stops() {
    const stops = displayed(this.tracks, MARKS).map((mark) => ({ mark, share: shareOfMark(mark) }));
    return stops.sort((one, other) => one.share - other.share);
  }

  /**
   * @param {string} key
   * @param {boolean} _shifted
   * @returns {boolean} whether the key means something here
   */
  press(key, _shifted) {
    if (key === "ArrowRight" || key === "ArrowLeft") this.step(this.stops(), key === "ArrowRight" ? 1 : -1);
    else if (key === "Home" || key === "End") this.goTo(key === "Home" ? this.stops()[0] : this.stops().pop());
    else if (key === "Escape") this.read(undefined);
    else if (key === "Enter") this.reading.querySelector("a")?.click();
    else return false;
    return true;
  }

  /**
   * @param {Stop[]} stops
   * @param {1 | -1} direction
   * @param {number} [start] the share from which to begin if nothing is being read
   */
  step(stops, direction, start = direction > 0 ? -Infinity : Infinity) {
    const ordered = direction > 0 ? stops : [...stops].reverse();
    const { mark, share } = this.stop ?? { share: start, mark: undefined };
    const position = mark ? ordered.findIndex((stop) => stop.mark === mark) : -1;
    const next = position >= 0 ? ordered[position + 1] : ordered.find((stop) => (stop.share - share) * direction > 0);
    if (next) this.goTo(next);
  }

  /** @param {Stop | undefined} stop */
  goTo(stop) {
    this.read(stop);
    if (stop?.mark) this.ring.scrollIntoView({ block: "nearest" });
  }

  /** @param {MouseEvent} event */
  click(event) {
    const target = /** @type {Element} */ (event.target);
    // A link that is written out is followed. A mark's would lead away from the figure, so its line is shown here.
    if (target.closest("summary, a.source")) return;
    event.preventDefault();
    this.tracks.focus({ preventScroll: true });
    const mark = target.closest(".caption")?.querySelector(".pin") ?? this.markNear(event);
    this.read(mark ? { mark, share: shareOfMark(mark) } : this.stopAt(event));
  }

  /**
   * What there is to read where there is no mark.
   * @param {MouseEvent} _event
   * @returns {Stop | undefined}
   */
  stopAt(_event) {
    return undefined;
  }

  /** @param {MouseEvent} event */
  markNear(event) {
    const { clientX: x, clientY: y } = event;
    let least = this.byMouse ? REACH.mouse : REACH.finger;
    let nearest;
    // Of marks that cover each other, the last is on top.
    for (const mark of displayed(this.tracks, MARKS)) {
      const box = mark.getBoundingClientRect();
      const distance = Math.hypot(x - clamp(x, box.left, box.right), y - clamp(y, box.top, box.bottom));
      if (distance <= least) [least, nearest] = [distance, mark];
    }
    return nearest;
  }

  /** @param {Stop | undefined} stop */
  read(stop) {
    this.stop = stop;
    this.reading.replaceChildren();
    const mark = stop?.mark;
    if (mark) {
      const textContent = mark.getAttribute("title") ?? mark.querySelector("title")?.textContent;
      append(this.reading, "p", { textContent });
      const link = mark.closest("a")?.getAttribute("href");
      const line = link && document.getElementById(link.slice(1));
      if (line) append(this.reading, "p", { className: "log-line" }).append(...line.cloneNode(true).childNodes);
    }
    this.placeRing();
  }

  placeRing() {
    const box = this.stop?.mark?.checkVisibility() ? this.stop.mark.getBoundingClientRect() : undefined;
    const frame = this.tracks.getBoundingClientRect();
    this.ring.hidden = !box || box.right < frame.left || box.left > frame.right;
    if (!box) return;
    const [left, right] = [box.left, box.right].map((x) => clamp(x - frame.left, -9, frame.width + 9));
    const sides = { left, top: box.top - frame.top, width: right - left, height: box.height };
    for (const [side, pixels] of Object.entries(sides)) this.ring.style.setProperty(side, `${pixels}px`);
  }

  /** Follows a change of size. */
  layOut() {
    this.placeRing();
  }

  /** What tells this picture from others of the figure. */
  pictureRange() {
    return "";
  }

  /** It is as wide as on a laptop, whatever the screen, and says what it shows. */
  picture() {
    const heading = append(this.figure, "div", { className: "picture-heading" });
    this.figure.prepend(heading);
    const title = append(heading, "p", {});
    append(title, "b", { textContent: document.title });
    append(title, "span", { className: "quiet", textContent: ` ${this.pictureRange()}` });
    // A verdict is not shown without the warnings that limit it.
    const verdict = [...document.querySelectorAll("header :is(.verdict, .warning)")].map((each) => each.textContent);
    const finding = this.figure.dataset.finding;
    for (const textContent of finding ? [finding] : verdict) append(heading, "p", { textContent });

    const scrolled = [scrollX, scrollY];
    this.figure.classList.add("pictured");
    this.layOut();
    const picture = new Picture(this.figure);
    heading.remove();
    this.figure.classList.remove("pictured");
    this.layOut();
    scrollTo(scrolled[0], scrolled[1]);
    return picture;
  }

  /** @param {"svg" | "png"} type */
  async save(type) {
    const name = `${document.title.slice(0, 80)} ${this.pictureRange()}`.match(/[\p{L}\p{N}]+/gu)?.join("-");
    const picture = this.picture();
    try {
      download(await (type === "svg" ? picture.asSvg() : picture.asPng()), `${name}.${type}`);
    } catch {
      this.status.value = "This browser cannot make the PNG. Save as SVG";
    }
  }
}
