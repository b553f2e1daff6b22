// One fact, line or event at a time: what leads to it on the left, and what it opens on the right.
const nodesById = new Map(data.graph.nodes.map((node) => [node.id, node]));

views.graph = (section) => {
  const { nodes, edges } = data.graph;
  for (const node of nodes) Object.assign(node, { before: [], after: [], against: [] });
  for (const [from, to, kind, level] of edges) {
    const clash = kind === "contradicts";
    nodes[to][clash ? "against" : "before"].push({ node: nodes[from], kind, level });
    nodes[from][clash ? "against" : "after"].push({ node: nodes[to], kind, level });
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
    ungranted: ["nothing grants it", "plain"],
    "dead end": ["nothing needs it", "plain"],
  };
  const chosen = (values) => nodesById.get(values.at) ?? ordered[0];
  const link = (node) => ({ href: address("graph", { q: here().values.q, at: node.id }), "data-node": node.id });
  const breakable = (name) => name.split(/(?<=\.)/).flatMap((part) => [part, el("wbr", {})]);

  function face(node) {
    const verdict = node.kind === "line" ? linesById.get(node.name).verdict : "reachable";
    // The graph's own marks come from a quick look. A line's verdict is the last word.
    const marks = node.marks.filter((mark) => node.kind !== "line" || mark === "cycle");
    const kind = { line: node.by || "line", character: "starting knowledge" }[node.kind] ?? node.kind;
    return [
      el("span.meta", {}, el("b.kind", {}, kind), el("code", {}, breakable(node.name)),
        verdict !== "reachable" && badge(verdict), marks.map((mark) => badge(...MARKS[mark]))),
      node.text && el(node.kind === "line" ? "span.said" : "span.about", {}, node.text),
    ];
  }

  function branch(edge) {
    const words = { requires: "needs", grants: "grants", precedes: "inferred order" }[edge.kind];
    return [
      el("span.edge", {}, words, edge.level && el("b", {}, edge.level)),
      el(`a.node.is-${edge.node.kind}`, link(edge.node), face(edge.node)),
    ];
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
        node.kind === "line" && el("a", { href: address("lines", { id: node.name }) }, "Verdict and playthrough"),
        node.against.length && el("small.against", {}, "Contradicts",
          node.against.map((edge) => el("a", link(edge.node), breakable(edge.node.name))))));
  }

  function draw(node) {
    const isFact = node.kind === "fact";
    stage.replaceChildren(
      el("h3", {}, "What leads here ", el("small", {}, String(node.before.length))),
      el("span", {}),
      el("h3", {}, "What this opens ", el("small", {}, String(node.after.length))),
      side(node, "before", "What leads here", isFact ? "No line or event grants it." : "It needs no fact."),
      centre(node),
      side(node, "after", "What this opens", isFact ? "Nothing needs it." : "It grants no fact."));
    stage.className = `stage${node.before.length ? " has-before" : ""}${node.after.length ? " has-after" : ""}`;
  }

  function pickerRow(node) {
    const dot = node.kind === "fact" ? node.name.indexOf(".") : -1;
    return el(`a.is-${node.kind}`, { ...link(node), tabindex: -1 },
      el("small", {}, dot < 0 ? node.kind : node.name.slice(0, dot)), node.name.slice(dot + 1));
  }

  function list(values) {
    const found = search(values.q);
    paged(picker, found, pickerRow);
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

  let listed = null;
  return (values, arriving) => {
    const node = chosen(values);
    fill(values);
    if (listed !== values.q || arriving) list(values);
    listed = values.q;
    if (!node) return stage.replaceChildren(el("p.empty", {}, "There are no facts yet."));
    markCurrent(picker, (row) => row.dataset.node === node.id);
    draw(node);
    if (values.at) stage.querySelector(".focus").focus({ preventScroll: true });
    stage.scrollTop = 0;
  };
};
