views.lines = (section) => {
  const STEPS_SHOWN = 40;
  const [form, rows, detail, scope] = ["form", ".rows", ".detail", ".scope"].map((name) => section.querySelector(name));
  data.lines.forEach((line, number) => (line.number = number));
  const search = searcher(data.lines, (line) => [line.id, line.text, line.speaker, line.notes, line.place, ...line.tags]);
  const choices = {
    speaker: [...new Set(data.casts.flat())].sort((a, b) => a.localeCompare(b)),
    kind: data.lines.map((line) => line.kind),
    verdict: ["reachable", "dormant", "dead", "undecided"],
  };
  const fill = filters(form, choices, (name, value) => list(amend({ [name]: value, id: "" })));
  arrows(rows, form.elements.q);

  function row(line) {
    const link = el("a", { href: address("lines", { id: line.id }), tabindex: -1, "data-number": line.number },
      el("span.meta", {}, el("b", {}, line.speaker), el("code", {}, line.id),
        line.verdict !== "reachable" && badge(line.verdict)),
      el(`span.said.${line.kind}`, {}, line.text));
    link.onfocus = () => choose(line);
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      choose(line);
      amend({ id: line.id });
      if (!event.detail) detail.focus(); // opened by Enter
      else detail.scrollIntoView({ block: "nearest" });
    };
    return link;
  }

  function stepRow({ step, then }, line) {
    const happening = (each) => each.note
      ? el("small", {}, each.note)
      : el(each.line === line.id ? "p.heard.target" : "p.heard", {},
          el("b", {}, `${each.by} `), el("span.said", {}, linesById.get(each.line).text));
    return el("li", {}, el("code", {}, step), then.map(happening));
  }

  function witness(line) {
    const steps = [];
    let at = data.steps[line.witness];
    for (; "before" in at; at = data.steps[at.before]) steps.push(at);
    const list = el("ol.witness", {});
    const earlier = el("button", { type: "button" });
    // Of a very long playthrough, the end is the part that concerns this line.
    earlier.onclick = () => {
      list.prepend(...steps.splice(0, STEPS_SHOWN).reverse().map((each) => stepRow(each, line)));
      list.start = steps.length + 1;
      earlier.textContent = `Show earlier steps (${steps.length.toLocaleString("en")} more)`;
      if (!steps.length) earlier.hidden = true;
    };
    earlier.onclick();
    return [
      el("h3", {}, "A playthrough that reaches it ", el("small", {}, `as the ${at.character}, ${at.engine} engine`)),
      earlier,
      list,
      el("p.quiet", {}, prose(`To keep it as a test: \`sr why ${line.id} --witness FILE\``)),
    ];
  }

  function choose(line) {
    markCurrent(rows, (each) => each.dataset.number === String(line?.number));
    if (!line) return detail.replaceChildren(el("p.empty", {}, "No line to show."));
    const node = `line:${line.id}`;
    detail.replaceChildren(el("div", {},
      el("p.meta", {}, el("b", {}, line.speaker), el("code.id", {}, line.id), el("span", {}, line.place)),
      line.text && el(`blockquote.said.${line.kind}`, {}, line.text),
      line.notes && el("p.quiet", {}, `Notes: ${line.notes}`),
      el(`div.verdict.${line.verdict}`, {},
        el("p", {}, badge(line.verdict), " ", prose(line.reason)), line.help && el("p.quiet", {}, prose(line.help))),
      line.when && [el("h3", {}, "When it plays"), el("p", {}, line.when)],
      el("p.meta", {}, line.tags.map((tag) => badge(tag, "plain")),
        nodesById.has(node) && el("a", { href: address("graph", { at: node }) }, "See it in the graph")),
      line.witness !== null && witness(line)));
    detail.scrollTop = 0;
  }

  function list(values) {
    const square = data.squares[values.square];
    const pool = square && data.pools[values.pool];
    const inSquare = pool && new Set(Object.entries(pool.groups)
      .flatMap(([group, squares]) => (squares & (1 << values.square) ? data.groups[group] : [])));
    const found = search(values.q).filter((line) =>
      (!pool || inSquare.has(line.number)) &&
      (!values.speaker || data.casts[line.cast].includes(values.speaker)) &&
      ["kind", "verdict"].every((key) => !values[key] || line[key] === values[key]));
    scope.hidden = !pool;
    if (pool) scope.replaceChildren(`What ${pool.name} can say: ${square}. `, el("a", { href: "#lines" }, "Show all lines"));
    paged(rows, found, row);
    if (!found.length) rows.append(el("li.empty", {}, "No line matches."));
    rows.scrollTop = 0;
    form.querySelector("output").value = tally(found.length, data.lines.length, "line");
    choose(linesById.get(values.id) ?? found[0]);
    const current = rows.querySelector("[aria-current=true]");
    if (current) rows.scrollTop = current.offsetTop - rows.clientHeight / 3;
  }

  return (values) => {
    fill(values);
    list(values);
  };
};
