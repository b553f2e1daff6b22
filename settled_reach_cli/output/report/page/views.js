// Each view is a function that sets up its section, and returns one that shows what the address asks for.
const views = {};

// These views are already in the page. `at` is the index of the card that a link asks for.
views.overview = views.promises = views.checks = (section) => (values) => {
  const card = section.querySelectorAll("article")[values.at];
  card?.querySelector("details")?.setAttribute("open", "");
  card?.focus({ preventScroll: true });
};

views.findings = (section) => {
  const form = section.querySelector("form");
  const scope = section.querySelector(".scope");
  const search = searcher(data.findings, (each) => [each.rule, each.message, each.place,
    ...each.members.flatMap((member) => [member.message, member.place, data.lines[member.line]?.id])]);
  const count = (cards) => cards.reduce((sum, each) => sum + each.members.length, 0);
  const choices = {
    severity: data.findings.map((each) => each.severity),
    rule: data.findings.map((each) => each.rule).sort(),
  };
  const fill = filters(form, choices, (name, value) => list(amend({ [name]: value })));

  function memberRow(member) {
    const line = data.lines[member.line];
    return [el("p.meta", {}, line && lineLink(line), el("span", {}, member.place)), message(member.message ?? "")];
  }

  // The findings that one card stands for.
  function folded(members) {
    const details = el("details", {}, el("summary", {}, `Show all ${plural(members.length, "finding")}`));
    details.addEventListener("toggle", () => details.append(paged(el("ul", {}), members, memberRow)), { once: true });
    return details;
  }

  function card(finding) {
    const [before, marked, after] = finding.source ?? [];
    const line = finding.members.length === 1 && data.lines[finding.members[0].line];
    return el(`div.card.finding.${finding.severity}`, { tabindex: -1 },
      el("p.meta", {}, badge(finding.severity), el("code", {}, finding.rule), el("span", {}, finding.place),
        line && lineLink(line)),
      el("p", {}, message(finding.message)),
      finding.source && el("pre", {}, before, el("mark", {}, marked), after),
      el("p.quiet", {}, prose(finding.help)),
      finding.members.length > 1 && folded(finding.members));
  }

  function list(values) {
    const isOnLine = (each) => each.members.some((member) => data.lines[member.line]?.id === values.line);
    const found = search(values.q).filter((each) => (!values.line || isOnLine(each)) &&
      Object.keys(choices).every((key) => !values[key] || each[key] === values[key]));
    scope.hidden = !values.line;
    scope.replaceChildren(`The findings on ${values.line}. `, el("a", { href: "#findings" }, "Show all findings"));
    const rows = paged(section.querySelector(".findings"), found, card, 50);
    if (!found.length) rows.append(el("li.empty", {}, data.findings.length ? "No finding matches." : "Lint found nothing."));
    const levels = [...new Set(found.map((each) => each.severity))]
      .map((level) => plural(count(found.filter((each) => each.severity === level)), level));
    const total = tally(count(found), count(data.findings), "finding");
    form.querySelector("output").value = levels.length ? `${total}: ${levels.join(", ")}` : total;
  }

  return (values) => {
    fill(values);
    list(values);
  };
};

// The grids are already in the page. Tab goes from one to the next, and the arrows move within one.
function moveStop(from, to) {
  if (!to) return;
  from.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}

views.coverage = (section) => {
  onKeys(section, (focus) => {
    const cell = focus.closest(".grid td");
    if (!cell) return null;
    const by = (down, right) => cell.closest("table").rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right]?.querySelector("a");
    return { ArrowUp: by(-1, 0), ArrowDown: by(1, 0), ArrowLeft: by(0, -1), ArrowRight: by(0, 1) };
  }, moveStop);
  return () => {};
};

// What the pointer would show of a square or a row of bars is written out for the one that has the focus.
views.playtest = (section) => {
  const caption = section.querySelector(".caption");
  section.addEventListener("focusin", ({ target }) => {
    const line = linesById.get(target.dataset.line);
    caption.replaceChildren(target.title, line ? el("span.said", {}, line.text) : "");
    caption.hidden = !target.title;
  });
  section.addEventListener("focusout", () => (caption.hidden = true));
  onKeys(section, (focus) => {
    if (!focus.matches("a.cell")) return null;
    const cells = [...focus.parentNode.children];
    const by = (step) => cells[cells.indexOf(focus) + step];
    const across = cells.filter((cell) => cell.offsetTop === cells[0].offsetTop).length;
    return { ArrowLeft: by(-1), ArrowRight: by(1), ArrowUp: by(-across), ArrowDown: by(across), Home: cells[0], End: cells.at(-1) };
  }, moveStop);
  return () => {};
};

// One fact, line or event at a time: what leads to it on the left, and what it opens on the right.
views.graph = (section) => {
  const { nodes, edges } = data.graph;
  for (const node of nodes) Object.assign(node, { before: [], after: [], against: [], closedBy: [], closes: [] });
  // Nothing is unlocked along these, so they are listed in the middle.
  const ASIDES = { contradicts: ["against", "against"], may_close: ["closedBy", "closes"] };
  for (const [from, to, kind, level, condition] of edges) {
    const [incoming, outgoing] = ASIDES[kind] ?? ["before", "after"];
    nodes[to][incoming].push({ node: nodes[from], kind, level, condition });
    nodes[from][outgoing].push({ node: nodes[to], kind, level, condition });
  }
  const links = (node) => node.before.length + node.after.length;
  const ordered = nodes.toSorted((a, b) => (b.kind === "fact") - (a.kind === "fact") || links(b) - links(a));
  const search = searcher(ordered, (node) => [node.name, node.text, node.by]);
  const [form, picker, stage] = ["form", ".rows", ".stage"].map((name) => section.querySelector(name));
  const fill = filters(form, {}, (name, value) => list(amend({ [name]: value })));
  arrows(picker, form.elements.q);

  const MARKS = {
    dead: ["never reached", "dead"],
    unknown: ["not in the catalog", "dead"],
    cycle: ["in a cycle", "dead"],
    dormant: ["dormant", "dormant"],
    external: ["game code can grant it", "plain"],
    settable: ["game code can set it", "plain"],
    automatic: ["happens by itself", "plain"],
    ungranted: ["nothing grants it", "plain"],
    "dead end": ["nothing needs it", "plain"],
  };
  const chosen = (values) => (values.at ? nodesById.get(values.at) : ordered[0]);
  const link = (node) => ({ href: address("graph", { q: here().values.q, at: node.id }), "data-node": node.id });
  const breakable = (name) => name.split(/(?<=\.)/).flatMap((part) => [part, el("wbr", {})]);

  function face(node) {
    const verdict = node.kind === "line" ? linesById.get(node.name).verdict : "reachable";
    // The graph's own marks come from a quick look. A line's verdict is the last word.
    const marks = node.marks.filter((mark) => node.kind !== "line" || mark === "cycle");
    const kind = { line: node.by || "line", character: "starting knowledge", npc: "who is there" }[node.kind] ?? node.kind;
    return [
      el("span.meta", {}, el("b.kind", {}, kind), el("code", {}, breakable(node.name)),
        verdict !== "reachable" && badge(verdict), marks.map((mark) => badge(...MARKS[mark]))),
      node.text && el(node.kind === "line" ? "span.said" : "span.about", {}, node.text),
    ];
  }

  const WORDS = {
    requires: "needs",
    asks: "needs",
    may_open: "may open",
    grounds: "grounds to confront",
    grants: "grants",
    changes: "changes",
    replies: "reply",
    presence: "being there",
    precedes: "inferred order",
  };

  function branch(edge) {
    return [
      el("span.edge", {}, WORDS[edge.kind], !edge.condition && edge.level && el("b", {}, edge.level)),
      el(`a.node.is-${edge.node.kind}`, link(edge.node), face(edge.node),
        edge.condition && el("small.condition", {}, `(${edge.condition})`)),
    ];
  }

  function aside(title, edges) {
    const how = (edge) => edge.condition || edge.level;
    return edges.length && el("small.against", {}, title,
      edges.map((edge) => el("a", link(edge.node), breakable(edge.node.name), how(edge) && ` (${how(edge)})`)));
  }

  function absent(id = "") {
    if (!id) return "There are no facts yet.";
    const [, kind = "fact", name] = id.match(/^(?:(fact|line|event|variable|npc|character|triangle):)?(.*)/s);
    const line = kind === "line" && linesById.get(name);
    return line ? [lineLink(line), " needs and grants nothing."] : `No such ${kind} in this report: ${name}`;
  }

  function side(node, key, title, otherwise) {
    const rows = paged(el("ul", {}), node[key], branch, 30);
    arrows(rows);
    return el(`div.side.${key}`, { role: "group", "aria-label": title },
      node[key].length ? rows : el("p.empty", {}, otherwise));
  }

  function centre(node) {
    return el("div.centre", {},
      el(`div.node.focus.is-${node.kind}`, { tabindex: 0, "data-node": node.id }, face(node),
        node.kind === "fact" && node.by && el("small", {}, `Can be heard from ${node.by}.`),
        node.kind === "event" && [
          el("small", {}, node.characters.length ? `Only for the ${either(node.characters)}.` : "For every character."),
          el("small", {}, node.place)],
        node.kind === "line" && el("a", { href: address("lines", { id: node.name }) }, "Verdict and playthrough"),
        aside("Contradicts", node.against), aside("May be closed by", node.closedBy), aside("May close", node.closes)));
  }

  function draw(node) {
    const ungranted = `No line or event grants it.${node.by ? "" : " Game code must grant it."}`;
    const [noneBefore, noneAfter] = {
      fact: [ungranted, "Nothing needs it."],
      variable: ["No line or event changes it.", "Nothing needs it."],
      npc: ["Nothing has to come first.", "No line needs them."],
    }[node.kind] ?? ["It needs no fact.", "It grants no fact."];
    stage.replaceChildren(
      el("h3", {}, "What leads here ", el("small", {}, String(node.before.length))),
      el("span", {}),
      el("h3", {}, "What this opens ", el("small", {}, String(node.after.length))),
      side(node, "before", "What leads here", noneBefore),
      centre(node),
      side(node, "after", "What this opens", noneAfter));
    stage.className = `stage${node.before.length ? " has-before" : ""}${node.after.length ? " has-after" : ""}`;
  }

  function pickerRow(node) {
    const dot = node.kind === "fact" ? node.name.indexOf(".") : -1;
    return el(`a.is-${node.kind}`, { ...link(node), tabindex: -1 },
      el("small", {}, dot < 0 ? node.kind : node.name.slice(0, dot)), node.name.slice(dot + 1));
  }

  let listed = null;
  function list(values) {
    listed = values.q ?? "";
    const found = search(values.q);
    paged(picker, found, pickerRow, 100, chosen(values));
    form.querySelector("output").value = found.length ? "" : "Nothing matches.";
    markCurrent(picker, (row) => row.dataset.node === chosen(values)?.id);
  }

  onKeys(stage, (focus) => {
    const columns = [...stage.querySelectorAll(".side, .centre")];
    const by = (step) => columns[columns.findIndex((each) => each.contains(focus)) + step]?.querySelector(".node");
    return { ArrowLeft: by(-1), ArrowRight: by(1) };
  });

  return (values) => {
    const node = chosen(values);
    fill(values);
    const isCurrent = (row) => row.dataset.node === node?.id;
    if (listed !== (values.q ?? "") || ![...picker.querySelectorAll("a")].some(isCurrent)) list(values);
    markCurrent(picker, isCurrent);
    revealCurrent(picker);
    if (!node) return stage.replaceChildren(el("p.empty", {}, absent(values.at)));
    draw(node);
    if (values.at) stage.querySelector(".focus").focus({ preventScroll: true });
    stage.scrollTop = 0;
  };
};

views.lines = (section) => {
  const [form, rows, detail, scope] = ["form", ".rows", ".detail", ".scope"].map((name) => section.querySelector(name));
  // A line is found by the id or the description of each fact that it asks about or grants, and by its variables.
  const mentions = (line) => [line.when, line.results].flat().filter(Array.isArray)
    .filter(([, node]) => /^(fact|variable):/.test(node)).flatMap(([text, node]) => [text, node.replace(/^\w+:/, "")]);
  const search = searcher(data.lines, (line) =>
    [line.id, line.text, line.source, line.speaker, line.notes, line.place, line.location, ...line.tags, ...mentions(line)]);
  const mayPlay = (line) => ["reachable", "undecided"].includes(line.verdict);
  const choices = {
    speaker: [...new Set(data.casts.flat())].sort((a, b) => a.localeCompare(b)),
    kind: data.lines.map((line) => line.kind),
    verdict: ["reachable", "dormant", "dead", "undecided"],
  };
  const fill = filters(form, choices, (name, value) => list(amend({ [name]: value, id: "", copy: "" })));
  arrows(rows, form.elements.q);

  function row(line, stops) {
    const link = el("a", { href: lineAddress(line), tabindex: -1, "data-number": line.number },
      el("span.meta", {}, el("b", {}, line.speaker), el("code", {}, line.id),
        line.verdict !== "reachable" && badge(line.verdict)),
      el(`span.said.${line.kind}`, {}, line.text || line.source?.match(/\btext:(.*)/)?.[1]),
      line.kind === "unreadable" && el("small.error-text", {}, "This line could not be read."),
      stops && el("small.stops", {}, stops.join(" ").replaceAll("`", "")));
    const pick = () => {
      if (link.getAttribute("aria-current") !== "true") choose(line);
      amend({ id: line.id, copy: line.copy });
    };
    link.onfocus = pick;
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      pick();
      detail.scrollIntoView({ block: "nearest" });
    };
    // In Firefox, the click that Enter makes looks like the pointer's.
    link.onkeydown = (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      detail.focus();
    };
    return link;
  }

  const isOn = (line, finding) => finding.members.some((member) => member.line === line.number);
  const findingsLink = (line) => data.findings.some((each) => isOn(line, each)) &&
    el("a", { href: address("findings", { line: line.id }) }, "See its findings");

  // The errors on an unreadable line's rows. With none, the cause is elsewhere in its file, as in a default.
  function errorsOf(line) {
    const split = (place = "") => place.split(/:(?=\d+$)/);
    const [path, first] = split(line.place);
    const rowOf = (finding) => split(finding.place)[1] - first;
    const errors = data.findings.filter((each) => each.severity === "error" && (isOn(line, each) || split(each.place)[0] === path));
    const own = errors.filter((each) => isOn(line, each) || (rowOf(each) >= 0 && rowOf(each) < line.source.split("\n").length));
    return (own.length ? own : errors.slice(0, 3)).map((each) => el("div.verdict.error", {},
      el("p.meta", {}, badge("error"), el("code", {}, each.rule), el("span", {}, each.place)),
      el("p", {}, message(each.message)), el("p.quiet", {}, prose(each.help))));
  }

  function witness(line) {
    const [start, ...steps] = stepsTo(line.witness);
    const granted = [...new Set(steps.map((each) => each.granted).filter(Boolean))];
    return [
      el("h3", {}, "A playthrough that reaches it ", el("small", {}, `as the ${start.character}, ${start.engine} engine`)),
      granted.length && el("p.note.granted", {}, message(`For this playthrough, game code must grant ${granted.join(", ")}.`)),
      stepList([start, ...steps], line.id, 40),
      el("p.quiet", {}, prose(`To keep it as a test: \`sr why ${line.id} --witness FILE\``)),
    ];
  }

  function choose(line, otherwise) {
    markCurrent(rows, (each) => each.dataset.number === String(line?.number));
    if (!line) return detail.replaceChildren(el("p.empty", {}, otherwise));
    const node = `line:${line.id}`;
    const errors = line.kind === "unreadable" ? errorsOf(line) : [];
    detail.replaceChildren(el("div", {},
      el("p.meta", {}, el("b", {}, line.speaker), el("code.id", {}, line.id), el("span", {}, line.place),
        nodesById.has(node) && el("a", { href: address("graph", { at: node }) }, "See it in the graph"),
        findingsLink(line)),
      line.text && el(`blockquote.said.${line.kind}`, {}, line.text),
      line.notes && el("p.quiet", {}, `Notes: ${line.notes}`),
      line.source && el("pre", {}, line.source),
      errors.length ? errors : el(`div.verdict.${line.verdict}`, {},
        el("p", {}, badge(line.verdict), " ", message(line.reason)), line.help && el("p.quiet", {}, message(line.help))),
      line.when && [el("h3", {}, "When it plays"), el("p.when", {}, linked(line.when))],
      line.weight && el("p.quiet", {}, `Its weight among its rivals is ${line.weight}.`),
      line.results?.length && [el("h3", {}, "After it plays"), el("p", {}, linked(line.results))],
      line.answers?.length && [el("h3", {}, "Its answers"), line.answers.map((each) => el("p.answer", {}, linked(each)))],
      el("p.meta", {}, line.tags.map((tag) => badge(tag, "plain"))),
      line.witness !== null && witness(line)));
    detail.scrollTop = 0;
  }

  // For a square with no line: the pool's lines that come nearest to playing there, each with what stops it.
  function nearest(pool, [relationship, phase]) {
    const found = pool.groups.flatMap(([number, relationships, bits]) => {
      const { lines, situations } = data.groups[number];
      const phases = new Set(data.squares.filter((_, bit) => bits & (1 << bit)).map((square) => square[1]));
      const stops = [
        relationships.length && !relationships.includes(relationship) && `It plays only when they are ${either(relationships)}.`,
        phases.size && !phases.has(phase) && `It plays only in the ${either([...phases])} phase.`,
      ].filter(Boolean);
      return lines.map((each) => data.lines[each]).map((line) => {
        const own = !mayPlay(line) ? [line.reason] : bits ? [] : [`It needs a situation that the game adds: ${either(situations)}.`];
        const all = [...own, ...stops];
        return { line, stops: all.length ? all : ["They are not there to say it."], distance: all.length + stops.length / 3 };
      });
    });
    return new Map(found.sort((a, b) => a.distance - b.distance).slice(0, 20).map((each) => [each.line, each.stops]));
  }

  // The lines that a link from the overview or a grid asks for, if one does, and a heading for them.
  function scopeOf(values) {
    const gone = { title: "No such group of lines in this report.", holds: () => false };
    if (values.beyond) {
      const share = data.shares.find((each) => each.engine === values.beyond && (each.character ?? "") === (values.character ?? ""));
      if (!share) return gone;
      const ids = new Set(share.out_of_reach);
      const title = share.character
        ? `Out of the ${share.character}'s reach, on the ${share.engine} engine. The verdicts below are for any character.`
        : `Dead on the ${share.engine} engine.`;
      return { title, holds: (line) => ids.has(line.id) };
    }
    if (!values.pool) return null;
    const [pool, square] = [data.pools[values.pool], data.squares[values.square]];
    if (!pool || !square) return gone;
    const numbers = new Set(Object.entries(pool.heard)
      .flatMap(([group, squares]) => (squares & (1 << values.square) ? data.groups[group].lines : [])));
    const when = square.join(", ").replaceAll("_", " ");
    if (numbers.size) return { title: `What ${pool.name} can say: ${when}.`, holds: (line) => numbers.has(line.number) && mayPlay(line) };
    const stops = nearest(pool, square);
    const rest = stops.size ? "These lines come nearest." : "They have no line that opens an exchange.";
    return { title: `${pool.name} is silent: ${when}. ${rest}`, holds: (line) => stops.has(line), stops };
  }

  function list(values) {
    const group = scopeOf(values);
    const found = search(values.q).filter((line) =>
      (!group || group.holds(line)) &&
      (!values.speaker || data.casts[line.cast].includes(values.speaker)) &&
      ["kind", "verdict"].every((key) => !values[key] || line[key] === values[key]));
    const order = [...group?.stops?.keys() ?? []];
    if (order.length) found.sort((a, b) => order.indexOf(a) - order.indexOf(b));
    const chosen = values.id ? data.lines.find((line) => line.id === values.id && line.copy === (values.copy ?? "")) : found[0];
    scope.hidden = !group;
    if (group) scope.replaceChildren(`${group.title} `, el("a", { href: "#lines" }, "Show all lines"));
    paged(rows, found, (line) => row(line, group?.stops?.get(line)), 100, chosen);
    if (!found.length) rows.append(el("li.empty", {}, "No line matches."));
    rows.scrollTop = 0;
    form.querySelector("output").value = tally(found.length, data.lines.length, "line");
    choose(chosen, values.id ? `No such line in this report: ${values.id}` : "No line to show.");
    revealCurrent(rows);
  }

  return (values) => {
    const isFromLink = !document.activeElement.matches("body, nav a");
    fill(values);
    list(values);
    if (values.id && isFromLink) detail.focus({ preventScroll: true });
  };
};
