// These views are already in the page.
views.overview = views.promises = views.checks = views.playtest = (section) => {
  for (const note of section.querySelectorAll("[data-prose]")) note.replaceChildren(...prose(note.textContent));
  return () => {};
};

// A view is set up when it is first opened, so the page appears at once.
const opened = {};
let showing;

// Where the reader was in each entry of the browser's history, for Back and Forward.
const places = new Map();
const picker = document.querySelector(".picker .rows");
let entry;
history.scrollRestoration = "manual";

function changeEntry() {
  places.set(entry, { page: scrollY, picker: picker.scrollTop, focus: document.activeElement });
  entry = history.state ?? Math.random();
  history.replaceState(entry, "");
  return places.get(entry);
}

function returnTo(place, section) {
  if (section.contains(place.focus) && !place.focus.closest(".rows")) place.focus.focus({ preventScroll: true });
  picker.scrollTop = place.picker;
  scrollTo(0, place.page);
}

function show() {
  const place = changeEntry();
  const { view, values } = here();
  const arriving = view !== showing;
  const section = document.getElementById(`view-${view}`);
  const hadFocus = document.querySelector("main").contains(document.activeElement);
  showing = view;
  for (const each of document.querySelectorAll("main > section")) each.hidden = each !== section;
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("aria-current", tab.hash === `#${view}` ? "page" : "false");
  }
  if (arriving) scrollTo(0, 0);
  if (arriving && hadFocus) {
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
  }
  (opened[view] ??= views[view](section))(values);
  if (place) returnTo(place, section);
}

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
