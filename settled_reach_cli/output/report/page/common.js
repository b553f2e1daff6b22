// What every view uses. Text reaches the page only as text nodes, so nothing a writer typed becomes markup.
const data = JSON.parse(document.getElementById("data").textContent);
const linesById = new Map(data.lines.toReversed().map((line) => [line.id, line]));
const views = {};

function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

// Messages put what is to be typed between backticks.
const prose = (text) => text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? el("code", {}, piece) : piece));
const badge = (word, style = word) => el(`span.badge.${style}`, {}, word);
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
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
  history.replaceState(null, "", address(view, values));
  return values;
}

function searchable(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[–—]/g, "-").replaceAll("_", " ");
}

// A search of the items, for those whose texts hold every word.
function searcher(items, textsOf) {
  let texts;
  return (query = "") => {
    const words = query.split(/\s+/).filter(Boolean).map(searchable);
    if (!words.length) return items;
    texts ??= items.map((item) => searchable(textsOf(item).join("\n")));
    return items.filter((_, index) => words.every((word) => texts[index].includes(word)));
  };
}

// Draws a few at a time, which keeps a list of any length quick.
function paged(list, items, draw, size = 100) {
  function more(start) {
    list.append(...items.slice(start, start + size).map((item) => el("li", {}, draw(item))));
    const left = items.length - start - size;
    if (left <= 0) return;
    const button = el("button", { type: "button" }, `Show more (${left.toLocaleString("en")} left)`);
    button.onclick = () => {
      button.parentNode.remove();
      more(start + size);
      list.children[start + size].querySelector("a, [tabindex]")?.focus();
    };
    list.append(el("li.more", {}, button));
  }
  list.replaceChildren();
  more(0);
  return list;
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

// The arrows move through a list and into it from its search box, so Tab needs to stop there only once.
function arrows(list, box) {
  const stop = (row) => row?.querySelector("a, button");
  list.addEventListener("keydown", (event) => {
    const row = event.target.closest("li");
    const targets = {
      ArrowDown: stop(row?.nextElementSibling),
      ArrowUp: stop(row?.previousElementSibling) ?? box,
      Home: stop(list.firstElementChild),
      End: stop(list.lastElementChild),
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    targets[event.key]?.focus();
  });
  box?.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    stop(list.firstElementChild)?.focus();
  });
}

function markCurrent(list, isCurrent) {
  const rows = [...list.querySelectorAll("a")];
  const current = rows.find(isCurrent);
  for (const row of rows) {
    row.tabIndex = row === (current ?? rows[0]) ? 0 : -1;
    row.setAttribute("aria-current", row === current);
  }
}
