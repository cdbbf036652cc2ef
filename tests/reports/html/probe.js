// Appended to a copy of a page. Every fault that it finds is a console error.
"use strict";

/**
 * @param {unknown} holds
 * @param {string} fault
 */
function expect(holds, fault) {
  if (!holds) console.error(`${location.pathname.split("/").pop()} at ${innerWidth}px: ${fault}`);
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
function shown(root, selector) {
  return [...root.querySelectorAll(selector)].filter((element) => {
    const box = element.getBoundingClientRect();
    return box.width + box.height > 0 && element.checkVisibility({ checkVisibilityCSS: true });
  });
}

/** @param {Element} figure */
function checkLabels(figure) {
  const texts = shown(figure, "text, .caption > p, .pin, .key");
  const boxes = texts.map((text) => text.getBoundingClientRect());
  boxes.forEach((box, index) => {
    boxes.slice(0, index).forEach((other, earlier) => {
      const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
      expect(across <= 1 || down <= 1, `"${texts[index].textContent}" covers "${texts[earlier].textContent}"`);
    });
    expect(box.left >= 0 && box.right <= innerWidth, `"${texts[index].textContent}" leaves the page`);
  });
}

/** @param {Element} figure */
function checkCaptions(figure) {
  const frame = /** @type {Element} */ (figure.querySelector(".tracks")).getBoundingClientRect();
  const captions = shown(figure, ".caption .words");
  expect(captions.length === figure.querySelectorAll(".row").length, "a row has no caption");
  const paper = getComputedStyle(document.body).backgroundColor;
  for (const caption of captions) {
    const box = caption.getBoundingClientRect();
    expect(box.left >= frame.left - 3 && box.right <= frame.right + 3, `"${caption.textContent}" is cut off`);
    expect(getComputedStyle(caption).backgroundColor === paper, "arrows show through a caption");
  }
}

/** @param {Element} figure */
function checkZoom(figure) {
  /** @param {string} title */
  const press = (title) => /** @type {HTMLElement} */ (figure.querySelector(`[title="${title}"]`)).click();
  const ticks = () => shown(figure, ".axis text").map((tick) => tick.textContent).join();
  const scale = () => figure.querySelector(".zoom")?.getAttribute("width");
  const whole = ticks();
  press("Zoom in");
  press("Zoom in");
  expect(scale() === "400%" && ticks() !== whole, "zooming in does nothing");
  checkLabels(figure);
  checkCaptions(figure);
  press("Later");
  checkLabels(figure);
  checkCaptions(figure);
  expect(figure.querySelector(".zoom")?.getAttribute("x") === "-200%", "panning does nothing");
  press("Show all");
  point(figure, "pointerdown", 0.25);
  point(figure, "pointerup", 0.75);
  expect(Math.abs(parseFloat(scale() ?? "") - 200) < 3, "dragging does not zoom");
  press("Zoom out");
  press("Zoom out");
  expect(ticks() === whole, "zooming out does not restore the axis");
}

/**
 * @param {Element} figure
 * @param {string} type
 * @param {number} share of the width
 */
function point(figure, type, share) {
  const tracks = /** @type {Element} */ (figure.querySelector(".tracks"));
  const box = tracks.getBoundingClientRect();
  tracks.dispatchEvent(new PointerEvent(type, { clientX: box.left + share * box.width, pointerType: "mouse" }));
}

/** @param {Element} figure */
function checkHover(figure) {
  point(figure, "pointermove", 1);
  for (const chart of figure.querySelectorAll(".chart")) {
    const path = [...chart.querySelectorAll(".plot .series")].pop()?.getAttribute("d") ?? "";
    const last = path.match(/(\d+)H[\d.]+$/)?.[1];
    expect(chart.querySelector("output")?.textContent === last, `hovering at the end does not read ${last}`);
  }
  point(figure, "pointerleave", 1);
}

/** @param {Element} figure */
function checkFilters(figure) {
  for (const box of figure.querySelectorAll("input")) {
    const drawn = () => shown(figure, "path, line, use").length;
    const before = drawn();
    const toggle = () => {
      if (box.type === "checkbox") return box.click();
      box.value = box.value ? "" : "no such name";
      box.dispatchEvent(new Event("input"));
      for (const folded of figure.querySelectorAll("details")) folded.open = true;
    };
    toggle();
    expect(drawn() < before, `the filter "${box.name}" hides nothing`);
    toggle();
    expect(drawn() === before, `the filter "${box.name}" does not bring it back`);
  }
}

function checkTheme() {
  const paper = () => getComputedStyle(document.body).backgroundColor;
  const before = paper();
  /** @type {HTMLElement} */ (document.querySelector(".theme")).click();
  expect(paper() !== before, "the theme does not change");
}

addEventListener("load", () => {
  for (const folded of document.querySelectorAll("details")) folded.open = true;
  expect(performance.getEntriesByType("resource").length === 0, "the page makes a request");
  expect(document.scripts.length === 2 && !document.querySelector("img"), "text has become markup");
  expect(document.documentElement.scrollWidth <= innerWidth, "the page scrolls sideways");
  expect(shown(document, "figure text").length > 3, "nothing is labelled");
  for (const figure of document.querySelectorAll("figure")) {
    checkLabels(figure);
    checkCaptions(figure);
    if (figure.matches(".timed")) for (const check of [checkZoom, checkHover, checkFilters]) check(figure);
  }
  checkTheme();
  console.log(`probed at ${innerWidth}px: ${document.querySelector("h1")?.textContent}`);
});
