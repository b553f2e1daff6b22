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
