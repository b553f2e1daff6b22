views.lines = (section) => {
  const [form, rows, detail, scope] = ["form", ".rows", ".detail", ".scope"].map((name) => section.querySelector(name));
  // A line is found by the id or the description of each fact that it asks about or grants, and by its variables.
  const mentions = (line) => [line.when ?? [], ...(line.grants ?? [])].flat().filter(Array.isArray)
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
      line.leanings && el("p.quiet", {}, line.leanings),
      line.grants?.length && [el("h3", {}, "After it plays"), line.grants.map((each) => el("p", {}, linked(each)))],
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
      const ids = new Set(share.out);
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
