// The grids are already in the page. Tab goes from one to the next, and the arrows move within one.
views.coverage = (section) => {
  const moves = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  section.addEventListener("keydown", (event) => {
    const cell = event.target.closest(".grid td");
    if (!cell || event.altKey || !(event.key in moves)) return;
    event.preventDefault();
    const [down, right] = moves[event.key];
    const next = cell.closest("table").rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right];
    const square = next?.querySelector("a");
    if (!square) return;
    event.target.tabIndex = -1;
    square.tabIndex = 0;
    square.focus();
  });
  return () => {};
};
