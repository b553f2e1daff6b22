views.lines = (section) => {
  const [form, rows, detail, scope] = ["form", ".rows", ".detail", ".scope"].map((name) => section.querySelector(name));
  // A line is found by the id or the description of each fact that it asks about or grants, and by its variables.
  const mentions = (line) => [line.when ?? [], ...(line.grants ?? [])].flat().filter(Array.isArray)
    .filter(([, node]) => /^(fact|variable):/.test(node)).flatMap(([text, node]) => [text, node.replace(/^\w+:/, "")]);
  const search = searcher(data.lines, (line) =>
    [line.id, line.text, line.speaker, line.notes, line.place, line.location, ...line.tags, ...mentions(line)]);
  const choices = {
    speaker: [...new Set(data.casts.flat())].sort((a, b) => a.localeCompare(b)),
    kind: data.lines.map((line) => line.kind),
    verdict: ["reachable", "dormant", "dead", "undecided"],
  };
  const fill = filters(form, choices, (name, value) => list(amend({ [name]: value, id: "", copy: "" })));
  arrows(rows, form.elements.q);

  function row(line) {
    const link = el("a", { href: lineAddress(line), tabindex: -1, "data-number": line.number },
      el("span.meta", {}, el("b", {}, line.speaker), el("code", {}, line.id),
        line.verdict !== "reachable" && badge(line.verdict)),
      el(`span.said.${line.kind}`, {}, line.kind === "unreadable" ? "(This line could not be read.)" : line.text));
    const pick = () => {
      choose(line);
      amend({ id: line.id, copy: line.copy });
    };
    link.onfocus = pick;
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      pick();
      if (!event.detail) detail.focus(); // opened by Enter
      else detail.scrollIntoView({ block: "nearest" });
    };
    return link;
  }

  // An error that stopped the line from being read may be known only by its file.
  function findingsLink(line) {
    const isNamed = data.findings.some((each) => each.members.some((member) => member.line === line.number));
    if (!isNamed && line.kind !== "unreadable") return null;
    const values = isNamed ? { line: line.id } : { q: line.place.replace(/:\d+$/, ""), severity: "error" };
    return el("a", { href: address("findings", values) }, "See its findings");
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
    detail.replaceChildren(el("div", {},
      el("p.meta", {}, el("b", {}, line.speaker), el("code.id", {}, line.id), el("span", {}, line.place),
        nodesById.has(node) && el("a", { href: address("graph", { at: node }) }, "See it in the graph"),
        findingsLink(line)),
      line.text && el(`blockquote.said.${line.kind}`, {}, line.text),
      line.notes && el("p.quiet", {}, `Notes: ${line.notes}`),
      el(`div.verdict.${line.verdict}`, {},
        el("p", {}, badge(line.verdict), " ", message(line.reason)), line.help && el("p.quiet", {}, message(line.help))),
      line.when && [el("h3", {}, "When it plays"), el("p.when", {}, linked(line.when))],
      line.leanings && el("p.quiet", {}, line.leanings),
      line.grants?.length && [el("h3", {}, "After it plays"), line.grants.map((each) => el("p", {}, linked(each)))],
      line.answers?.length && [el("h3", {}, "Its answers"), line.answers.map((each) => el("p.answer", {}, linked(each)))],
      el("p.meta", {}, line.tags.map((tag) => badge(tag, "plain"))),
      line.witness !== null && witness(line)));
    detail.scrollTop = 0;
  }

  // The lines that a link from the overview or a grid asks for, if one does, and a heading for them.
  function scopeOf(values) {
    const gone = { title: "No such group of lines in this report.", holds: () => false };
    if (values.beyond) {
      const share = data.shares.find((each) => each.engine === values.beyond && (each.character ?? "") === (values.character ?? ""));
      if (!share) return gone;
      const ids = new Set(share.out);
      const title = share.character
        ? `Out of the ${share.character}'s reach, on the ${share.engine} engine. The verdicts below are for any character.`
        : `Dead on the ${share.engine} engine.`;
      return { title, holds: (line) => ids.has(line.id) };
    }
    if (!values.pool) return null;
    const [pool, square] = [data.pools[values.pool], data.squares[values.square]];
    if (!pool || !square) return gone;
    const numbers = new Set(Object.entries(pool.groups)
      .flatMap(([group, squares]) => (squares & (1 << values.square) ? data.groups[group] : [])));
    return { title: `What ${pool.name} can say: ${square}.`, holds: (line) => numbers.has(line.number) };
  }

  function list(values) {
    const group = scopeOf(values);
    const found = search(values.q).filter((line) =>
      (!group || group.holds(line)) &&
      (!values.speaker || data.casts[line.cast].includes(values.speaker)) &&
      ["kind", "verdict"].every((key) => !values[key] || line[key] === values[key]));
    const chosen = values.id ? data.lines.find((line) => line.id === values.id && line.copy === (values.copy ?? "")) : found[0];
    scope.hidden = !group;
    if (group) scope.replaceChildren(`${group.title} `, el("a", { href: "#lines" }, "Show all lines"));
    paged(rows, found, row, 100, chosen);
    if (!found.length) rows.append(el("li.empty", {}, "No line matches."));
    rows.scrollTop = 0;
    form.querySelector("output").value = tally(found.length, data.lines.length, "line");
    choose(chosen, values.id ? `No such line in this report: ${values.id}` : "No line to show.");
    revealCurrent(rows);
  }

  return (values) => {
    const wasReading = detail.contains(document.activeElement);
    fill(values);
    list(values);
    if (wasReading) detail.focus();
  };
};
