// The grids are already in the page. Tab goes from one to the next, and the arrows move within one.
function moveStop(from, to) {
  if (!to) return;
  from.tabIndex = -1;
  to.tabIndex = 0;
  to.focus();
}

views.coverage = (section) => {
  const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  section.addEventListener("keydown", (event) => {
    const cell = event.target.closest(".grid td");
    if (!cell || event.altKey || !(event.key in moves)) return;
    event.preventDefault();
    const [down, right] = moves[event.key];
    const next = cell.closest("table").rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right];
    moveStop(event.target, next?.querySelector("a"));
  });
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
  section.addEventListener("keydown", (event) => {
    if (!event.target.matches("a.cell") || event.altKey) return;
    const cells = [...event.target.parentNode.children];
    const at = cells.indexOf(event.target);
    const across = cells.filter((cell) => cell.offsetTop === cells[0].offsetTop).length;
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - across, ArrowDown: at + across, Home: 0, End: cells.length - 1 };
    if (!(event.key in to)) return;
    event.preventDefault();
    moveStop(event.target, cells[to[event.key]]);
  });
  return () => {};
};
