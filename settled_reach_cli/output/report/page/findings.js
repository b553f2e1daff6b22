views.findings = (section) => {
  const form = section.querySelector("form");
  const search = searcher(data.findings, (each) => [each.rule, each.message, each.place, each.line_id]);
  const choices = {
    severity: data.findings.map((each) => each.severity),
    rule: data.findings.map((each) => each.rule).sort(),
  };
  const fill = filters(form, choices, (name, value) => list(amend({ [name]: value })));

  function card(finding) {
    const [before, marked, after] = finding.source ?? [];
    const id = finding.line_id;
    return el(`div.card.finding.${finding.severity}`, { tabindex: -1 },
      el("p.meta", {}, badge(finding.severity), el("code", {}, finding.rule), el("span", {}, finding.place),
        linesById.has(id) && el("a", { href: address("lines", { id }) }, id)),
      el("p", {}, prose(finding.message)),
      finding.source && el("pre", {}, before, el("mark", {}, marked), after),
      el("p.quiet", {}, prose(finding.help)));
  }

  function list(values) {
    const found = search(values.q).filter((each) =>
      Object.keys(choices).every((key) => !values[key] || each[key] === values[key]));
    const rows = paged(section.querySelector("ul"), found, card, 50);
    if (!found.length) rows.append(el("li.empty", {}, data.findings.length ? "No finding matches." : "Lint found nothing."));
    form.querySelector("output").value = tally(found.length, data.findings.length, "finding");
  }

  return (values) => {
    fill(values);
    list(values);
  };
};
