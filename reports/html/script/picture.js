// Copies a figure, as the browser has laid it out, into an SVG file of plain shapes and text. That needs no
// style sheet and no HTML, so that editors and wikis show it too.

const PICTURE_MARGIN = 16;
const LARGEST_CANVAS = 16e6; // in pixels; Safari refuses more
const BASELINE = 0.81; // of a line's height, in Helvetica and Arial
const PAINTS = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity"];

/**
 * @param {CSSStyleDeclaration} style
 * @param {string[]} names
 */
function attributesFrom(style, names) {
  return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name).replace(/px/g, "")]));
}

/**
 * The lines into which the browser broke a text.
 * @param {Text} node
 */
function linesOfText(node) {
  const range = new Range();
  /** @type {{from: number, to: number, box: DOMRect}[]} */
  const lines = [];
  for (const { 0: letter, index = 0 } of node.data.matchAll(/\S/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const box = range.getBoundingClientRect();
    const last = lines[lines.length - 1];
    if (last && Math.abs(last.box.top - box.top) < box.height / 2) {
      last.to = range.endOffset;
      last.box.width = Math.max(last.box.width, box.right - last.box.left);
    } else if (box.width > 0) {
      lines.push({ from: index, to: range.endOffset, box });
    }
  }
  return lines;
}

class Picture {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.frame = figure.getBoundingClientRect();
    this.width = Math.ceil(this.frame.width) + 2 * PICTURE_MARGIN;
    this.height = Math.ceil(this.frame.height) + 2 * PICTURE_MARGIN;
    const { width, height } = this;
    const page = getComputedStyle(document.body);
    this.svg = makeShape("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": page.fontFamily });
    appendShape(this.svg, "title", {}).textContent = document.title;
    this.definitions = appendShape(this.svg, "defs", {});
    const arrowhead = /** @type {Element} */ (document.getElementById("arrowhead"));
    const copy = /** @type {Element} */ (this.definitions.appendChild(arrowhead.cloneNode(true)));
    copy.firstElementChild?.setAttribute("fill", getComputedStyle(arrowhead).fill);
    appendShape(this.svg, "rect", { width, height, fill: page.backgroundColor });
    this.copy(figure, this.svg);
  }

  /**
   * From the screen into the picture. A zoom moves points far outside; they are brought back to just there.
   * @param {number} left
   * @param {number} top
   * @param {DOMMatrix | null} [matrix] that takes the point to the screen
   */
  point(left, top, matrix) {
    const { x, y } = new DOMPoint(left, top).matrixTransform(matrix ?? undefined);
    /** @type {(value: number, size: number) => number} */
    const inside = (value, size) => Number(clamp(value + PICTURE_MARGIN, -20, size + 20).toFixed(2));
    return { x: inside(x - this.frame.left, this.width), y: inside(y - this.frame.top, this.height) };
  }

  /** @param {DOMRect} box on the screen */
  rectangle(box) {
    const from = this.point(box.left, box.top);
    const to = this.point(box.right, box.bottom);
    return { ...from, width: (to.x - from.x).toFixed(2), height: (to.y - from.y).toFixed(2) };
  }

  /**
   * @param {Element} element
   * @param {Element} into
   */
  copy(element, into) {
    if (element.matches("title") || !element.checkVisibility({ checkVisibilityCSS: true })) return;
    const style = getComputedStyle(element);
    if (element.matches("line, rect, path, use, text")) return this.copyShape(element, style, into);
    if (element instanceof HTMLElement) this.copyBackground(element, style, into);
    if (element.matches(".port, .backdrop") && style.overflow === "hidden") into = this.clipped(element, into);
    for (const child of element.childNodes) {
      if (child instanceof Element) this.copy(child, into);
      if (child instanceof Text) this.copyText(child, style, into);
    }
  }

  /**
   * @param {Element} element
   * @param {Element} into
   */
  clipped(element, into) {
    // The box of an inner svg is that of its shapes, not of its window.
    const box = (element.closest(".canvas") ?? element).getBoundingClientRect();
    const id = `clip${this.definitions.childElementCount}`;
    appendShape(appendShape(this.definitions, "clipPath", { id }), "rect", this.rectangle(box));
    return appendShape(into, "g", { "clip-path": `url(#${id})` });
  }

  /**
   * @param {HTMLElement} element
   * @param {CSSStyleDeclaration} style
   * @param {Element} into
   */
  copyBackground(element, style, into) {
    if (style.backgroundColor === "rgba(0, 0, 0, 0)") return;
    const paint = { fill: style.backgroundColor, rx: parseFloat(style.borderTopLeftRadius) };
    for (const box of element.getClientRects()) appendShape(into, "rect", { ...this.rectangle(box), ...paint });
  }

  /**
   * @param {Text} node
   * @param {CSSStyleDeclaration} style
   * @param {Element} into
   */
  copyText(node, style, into) {
    const font = attributesFrom(style, ["font-size", "font-weight", "font-style"]);
    for (const { from, to, box } of linesOfText(node)) {
      const place = this.point(box.left, box.top + BASELINE * box.height);
      // With its length given, text keeps its place where the font is another.
      const attributes = { ...place, ...font, fill: style.color, textLength: box.width.toFixed(1) };
      appendShape(into, "text", attributes).textContent = node.data.slice(from, to);
    }
  }

  /**
   * @param {Element} shape
   * @param {CSSStyleDeclaration} style
   * @param {Element} into
   */
  copyShape(shape, style, into) {
    const box = shape.getBoundingClientRect();
    if (box.right < this.frame.left || box.left > this.frame.right) return;
    const paint = attributesFrom(style, PAINTS);
    if (shape instanceof SVGTextElement) return this.copyLabel(shape, style, into);
    if (shape instanceof SVGRectElement) appendShape(into, "rect", { ...this.rectangle(box), ...paint });
    if (shape instanceof SVGPathElement) appendShape(into, "path", { d: this.stepPath(shape), ...paint });
    if (shape instanceof SVGLineElement) {
      const matrix = shape.getScreenCTM();
      const { x: x1, y: y1 } = this.point(shape.x1.baseVal.value, shape.y1.baseVal.value, matrix);
      const { x: x2, y: y2 } = this.point(shape.x2.baseVal.value, shape.y2.baseVal.value, matrix);
      if (style.markerEnd !== "none") paint["marker-end"] = "url(#arrowhead)";
      appendShape(into, "line", { x1, y1, x2, y2, ...paint });
    }
    if (shape instanceof SVGUseElement) {
      const { x, y } = this.point(box.left + box.width / 2, box.top + box.height / 2);
      const symbol = /** @type {Element} */ (document.querySelector(shape.href.baseVal)?.cloneNode());
      symbol.removeAttribute("id");
      appendShape(into, "g", { transform: `translate(${x} ${y})`, ...paint }).append(symbol);
    }
  }

  /**
   * Its halo is a second text, since not every program knows `paint-order`.
   * @param {SVGTextElement} label
   * @param {CSSStyleDeclaration} style
   * @param {Element} into
   */
  copyLabel(label, style, into) {
    if (label.getNumberOfChars() === 0) return;
    const start = label.getStartPositionOfChar(0);
    const text = {
      ...this.point(start.x, start.y, label.getScreenCTM()),
      ...attributesFrom(style, ["font-size", "font-weight", "fill"]),
    };
    const halo = attributesFrom(style, ["stroke", "stroke-width", "stroke-linejoin"]);
    if (style.stroke !== "none") appendShape(into, "text", { ...text, ...halo }).textContent = label.textContent;
    appendShape(into, "text", text).textContent = label.textContent;
  }

  /** @param {SVGPathElement} path of the commands M, H, V and z */
  stepPath(path) {
    const matrix = path.getScreenCTM();
    return (path.getAttribute("d") ?? "").replace(/([MHV])([^MHVz]+)/g, (_, command, numbers) => {
      const [first, second = first] = numbers.split(" ").map(Number);
      const { x, y } = this.point(first, second, matrix);
      return command === "M" ? `M${x} ${y}` : command + (command === "H" ? x : y);
    });
  }

  source() {
    return new XMLSerializer().serializeToString(this.svg);
  }

  async asSvg() {
    return new Blob([this.source()], { type: "image/svg+xml" });
  }

  /** @returns {Promise<Blob>} */
  async asPng() {
    const image = new Image();
    image.src = `data:image/svg+xml,${encodeURIComponent(this.source())}`;
    await image.decode();
    const scale = Math.min(2, Math.sqrt(LARGEST_CANVAS / (this.width * this.height)));
    const size = { width: this.width * scale, height: this.height * scale };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject())));
  }
}

/**
 * @param {Blob} blob
 * @param {string} name
 */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
