// What every view uses, and moving between them.
// Text reaches the page only as text nodes, so nothing a writer typed becomes markup.
const data = JSON.parse(document.getElementById("data").textContent);
const linesById = new Map(data.lines.toReversed().map((line) => [line.id, line]));
const nodesById = new Map(data.graph.nodes.map((node) => [node.id, node]));

// Lines that share an id are told apart by `copy`, which the first of them lacks.
const copies = new Map();
data.lines.forEach((line, number) => {
  copies.set(line.id, (copies.get(line.id) ?? 0) + 1);
  Object.assign(line, { number, copy: copies.get(line.id) > 1 ? String(copies.get(line.id)) : "" });
});

function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

// Messages put what is to be typed between backticks.
const prose = (text) => text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? el("code", {}, piece) : piece));
const lineAddress = (line) => address("lines", { id: line.id, copy: line.copy });
const lineLink = (line, text = line.id) => el("a", { href: lineAddress(line) }, text);
const badge = (word, style = word) => el(`span.badge.${style}`, {}, word);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const either = (names) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names).replaceAll("_", " ");
const tally = (shown, all, noun) => (shown === all ? "" : `${shown.toLocaleString("en")} of `) + plural(all, noun);

// The address holds the view and all that is chosen in it, so that Back and bookmarks work.
function address(view, values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return query ? `#${view}?${query}` : `#${view}`;
}

function here() {
  const [name, ...query] = location.hash.slice(1).split("?");
  const values = Object.fromEntries(new URLSearchParams(query.join("?")));
  return { view: Object.hasOwn(views, name) ? name : "overview", values };
}

function amend(changes) {
  const { view, values } = here();
  Object.assign(values, changes);
  history.replaceState(history.state, "", address(view, values));
  return values;
}

// A link to a line's own view, or to anything else's place in the graph.
function nodeLink(text, id) {
  if (id.startsWith("line:")) return el("a", { href: address("lines", { id: id.slice("line:".length) }) }, text);
  return nodesById.has(id) ? el("a", { href: address("graph", { at: id }) }, text) : text;
}

// Words come as pieces of text, and pairs of a text and what it links to.
const linked = (words) => words.map((part) => (Array.isArray(part) ? nodeLink(...part) : part));

// A message, in which the id of each fact, line and event is a link. An id that is a plain word must be among `names`.
function message(text, names = []) {
  function link(word) {
    if (!/[_.\d]/.test(word) && !names.includes(word)) return word;
    const kind = linesById.has(word) ? "line" : nodesById.has(`event:${word}`) ? "event" : "fact";
    return nodeLink(word, `${kind}:${word}`);
  }
  return prose(text).map((piece) => (typeof piece === "string" ? piece.split(/(\w+(?:[.-]\w+)*)/).map(link) : piece));
}

// Accents and optional vowel points are dropped. In other scripts a mark makes another letter, as in が and й.
const ACCENTED = /([\p{sc=Latin}\p{sc=Greek}\p{sc=Hebrew}\p{sc=Arabic}])\p{M}+|\p{Variation_Selector}/gu;
const PLAIN = { "‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", ø: "o", ł: "l", đ: "d" };

function searchable(text) {
  const plain = text.normalize("NFKD").replace(ACCENTED, "$1").normalize("NFC").toLowerCase();
  return plain.replace(/[‘’“”–—øłđ]/g, (sign) => PLAIN[sign]).replace(/[_\s]+/g, " ");
}

// A search of the items, for those whose texts hold every word and every phrase in quotes.
function searcher(items, textsOf) {
  let texts;
  return (query = "") => {
    const words = (query.match(/["“”][^"“”]*["“”]?|[^\s"“”]+/g) ?? []).map((term) => searchable(term).replaceAll('"', ""));
    if (!words.length) return items;
    texts ??= items.map((item) => textsOf(item).filter(Boolean).map(searchable).join("\n"));
    const patterns = words.map((word) => new RegExp(`${word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?!\\p{M})`, "u"));
    return items.filter((_, index) => patterns.every((pattern) => pattern.test(texts[index])));
  };
}

// Draws a few at a time, which keeps a list of any length quick. It begins with those around the chosen item.
function paged(list, items, draw, size = 100, chosen = null) {
  const page = (start) => items.slice(start, start + size).map((item) => el("li", {}, draw(item)));
  function offer(label, start, isLater) {
    const button = el("button", { type: "button" }, label);
    const row = el("li.more", {}, button);
    button.onclick = () => {
      const rows = page(start);
      row.replaceWith(...(isLater ? [...rows, ...later(start)] : [...earlier(start), ...rows]));
      rows.at(isLater ? 0 : -1).querySelector("a, [tabindex]")?.focus();
    };
    return [row];
  }
  function later(start) {
    const left = items.length - start - size;
    return left > 0 ? offer(`Show more (${left.toLocaleString("en")} left)`, start + size, true) : [];
  }
  function earlier(start) {
    return start > 0 ? offer(`Show the ones above (${start.toLocaleString("en")})`, start - size, false) : [];
  }
  const first = size * Math.floor(Math.max(0, items.indexOf(chosen)) / size);
  list.replaceChildren(...earlier(first), ...page(first), ...later(first));
  return list;
}

// Scrolls a list, and not the page, until its current row is in view.
function revealCurrent(list) {
  const row = list.querySelector("[aria-current=true]");
  if (!row) return;
  const top = row.offsetTop - list.scrollTop;
  if (top < 0 || top + row.offsetHeight > list.clientHeight) list.scrollTop = row.offsetTop - list.clientHeight / 4;
}

// Browsers leave what is partly hidden where it is. Of something taller than the window, this shows the start.
function revealFocus() {
  const focus = document.activeElement;
  if (!focus.matches("body, section")) focus.scrollIntoView({ block: focus.offsetHeight > innerHeight ? "start" : "nearest" });
}

// Fills a form's menus with the values in use, and returns a function that sets its fields.
function filters(form, choices, onChange) {
  for (const [name, values] of Object.entries(choices)) {
    for (const value of new Set(values)) if (value) form.elements[name].append(new Option(value, value));
  }
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = (event) => onChange(event.target.name, event.target.value);
  return (values) => {
    for (const field of form.querySelectorAll("[name]")) field.value = values[field.name] ?? "";
  };
}

// Moves the focus by keys. `targetsOf` takes what has the focus, and returns where each key leads from there.
function onKeys(element, targetsOf, move = (from, to) => to?.focus()) {
  element.addEventListener("keydown", (event) => {
    const targets = !event.altKey && targetsOf(event.target);
    if (!targets || !(event.key in targets)) return;
    event.preventDefault();
    move(event.target, targets[event.key]);
  });
}

// The arrows move through a list and into it from its search box, so Tab needs to stop there only once.
function arrows(list, box) {
  const stop = (row) => row?.querySelector("a, button");
  onKeys(list, (focus) => ({
    ArrowDown: stop(focus.closest("li")?.nextElementSibling),
    ArrowUp: stop(focus.closest("li")?.previousElementSibling) ?? box,
    Home: stop(list.firstElementChild),
    End: stop(list.lastElementChild),
  }));
  if (box) onKeys(box, () => ({ ArrowDown: stop(list.firstElementChild), Enter: stop(list.firstElementChild) }));
}

function markCurrent(list, isCurrent) {
  const rows = [...list.querySelectorAll("a")];
  const current = rows.find(isCurrent);
  for (const row of rows) {
    row.tabIndex = row === (current ?? rows[0]) ? 0 : -1;
    row.setAttribute("aria-current", row === current);
  }
}

// A witness is a node of `data.tree`. This returns who plays it, and then its steps in order.
function stepsTo(node) {
  const rows = [];
  for (let at = node; at !== null; at = data.tree[at][0]) rows.push(data.steps[data.tree[at][1]]);
  return rows.reverse();
}

function stepRow({ yaml = "", step = ["The story begins"], then }, target) {
  const happening = (each) => each.note
    ? el("small", {}, linked(each.note))
    : el(each.line === target ? "p.heard.target" : "p.heard", {},
        el("b", {}, `${each.by} `), el("span.said", {}, nodeLink(linesById.get(each.line).text, `line:${each.line}`)));
  return el("li", {}, el("span.step", { title: yaml }, linked(step)), then.map(happening));
}

// Draws `size` steps at a time, from the end, which is the part that concerns the target line.
// The start is shown only if something happens by itself there.
function stepList([start, ...later], target, size) {
  const steps = start.then.length ? [start, ...later] : later;
  const list = el("ol.witness", { tabindex: -1 });
  const earlier = el("button", { type: "button" });
  let left = steps.length;
  earlier.onclick = () => {
    const end = left;
    left = Math.max(0, end - size);
    list.prepend(...steps.slice(left, end).map((each) => stepRow(each, target)));
    list.start = left + 1;
    earlier.textContent = `Show earlier steps (${left.toLocaleString("en")} more)`;
    if (!left && document.activeElement === earlier) list.focus();
    earlier.hidden = !left;
  };
  earlier.onclick();
  return [earlier, list];
}

for (const details of document.querySelectorAll("[data-witness]")) {
  const draw = () => details.append(...stepList(stepsTo(details.dataset.witness), null, Infinity));
  details.addEventListener("toggle", draw, { once: true });
}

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
