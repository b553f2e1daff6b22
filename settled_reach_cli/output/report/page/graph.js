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

  stage.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const columns = [...stage.querySelectorAll(".side, .centre")];
    columns[columns.findIndex((each) => each.contains(event.target)) + step]?.querySelector(".node")?.focus();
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
