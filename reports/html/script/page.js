// Starts the figures, and keeps what they show in the page's address. The page is whole without any script.

/** A picture for a white document is often wanted on a dark screen. */
function addThemeButton() {
  const header = /** @type {HTMLElement} */ (document.querySelector("header"));
  const root = document.documentElement;
  let dark = matchMedia("(prefers-color-scheme: dark)").matches;
  const onclick = () => (root.className = (dark = !dark) ? "dark" : "light");
  header.prepend(append(header, "button", { className: "theme", textContent: "Light / dark", onclick }));
}

/** @type {Map<string, TimedFigure>} by their names in the address */
const timedFigures = new Map();

/**
 * Such as `#figure2=36-54,lanes&figure1=0-10`. The figure that changed comes first, and the link opens there.
 * @param {TimedFigure} changed
 */
function writeAddress(changed) {
  const named = [...timedFigures].filter(([, figure]) => figure === changed || figure.state() !== "");
  named.sort(([, one], [, other]) => Number(other === changed) - Number(one === changed));
  const parts = named.map(([name, figure]) => (figure.state() ? `${name}=${figure.state()}` : name));
  try {
    history.replaceState(null, "", `#${parts.join("&")}`);
  } catch {
    // A sandboxed preview has no address to change, and Safari limits how often it may be.
  }
}

function readAddress() {
  const states = new URLSearchParams(location.hash.slice(1));
  const named = [...states.keys()].flatMap((name) => timedFigures.get(name) ?? []);
  // A link to a log line leaves the figures as they are.
  if (named.length === 0 && location.hash !== "") return;
  for (const [name, figure] of timedFigures) figure.restore(states.get(name) ?? "");
  for (const { figure } of named) figure.closest("details")?.setAttribute("open", "");
  (named[0]?.figure.closest(".incident") ?? named[0]?.figure)?.scrollIntoView({ block: "nearest" });
}

addThemeButton();
for (const figure of document.querySelectorAll("figure")) {
  const name = `figure${timedFigures.size + 1}`;
  if (figure.matches(".timed")) timedFigures.set(name, new TimedFigure(figure, writeAddress));
  else new Figure(figure);
}
if (location.hash !== "") readAddress();
addEventListener("hashchange", readAddress);
