// These views are already in the page. `at` is the index of the card that a link asks for.
views.overview = views.promises = views.checks = (section) => (values) => {
  const card = section.querySelectorAll("article")[values.at];
  card?.querySelector("details")?.setAttribute("open", "");
  card?.focus({ preventScroll: true });
};

function setUp(view, section) {
  for (const note of section.querySelectorAll("[data-prose]")) {
    note.replaceChildren(el("span", {}, message(note.textContent, note.closest("[data-names]")?.dataset.names.split(" "))));
  }
  return views[view](section);
}

// A view is set up when it is first opened, so the page appears at once.
const opened = {};
let showing;

// Where the reader was in each entry of the browser's history, for Back and Forward.
const places = new Map();
let entry;
let lastFocus = null;
history.scrollRestoration = "manual";

// The rows themselves are kept, so a list comes back as far as it was extended, and with its cards open.
function changeEntry() {
  const panes = [...document.querySelectorAll("section:not([hidden]) :is(.rows, .detail, .stage, .findings)")]
    .map((pane) => ({ pane, rows: [...pane.children], top: pane.scrollTop, current: pane.querySelector("[aria-current=true]") }));
  places.set(entry, { page: scrollY, panes, focus: lastFocus });
  entry = history.state ?? Math.random();
  history.replaceState(entry, "");
  return places.get(entry);
}

function returnTo(place, section) {
  for (const { pane, rows, current } of place.panes) {
    pane.replaceChildren(...rows);
    if (pane.matches(".rows")) markCurrent(pane, (row) => row === current);
  }
  if (section.contains(place.focus)) place.focus.focus({ preventScroll: true });
  for (const { pane, top } of place.panes) pane.scrollTop = top;
  scrollTo(0, place.page);
}

function show() {
  const place = changeEntry();
  const { view, values } = here();
  const section = document.getElementById(`view-${view}`);
  const hadFocus = document.querySelector("main").contains(lastFocus);
  for (const each of document.querySelectorAll("main > section")) each.hidden = each !== section;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("aria-current", tab.hash === `#${view}` ? "page" : "false");
  }
  if (view !== showing) scrollTo(0, 0);
  showing = view;
  section.tabIndex = -1;
  if (hadFocus) section.focus({ preventScroll: true }); // the link that had it may be gone
  (opened[view] ??= setUp(view, section))(values);
  if (place) returnTo(place, section);
  else revealFocus();
}

addEventListener("focusin", ({ target }) => {
  lastFocus = target;
  if (target.matches(":focus-visible")) revealFocus();
});
addEventListener("hashchange", show);
show();

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  const box = () => document.querySelector("main > section:not([hidden]) input");
  if (!box()) {
    history.pushState(null, "", "#lines");
    show();
  }
  box().focus();
  box().select();
});

document.getElementById("theme").onclick = () => {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
