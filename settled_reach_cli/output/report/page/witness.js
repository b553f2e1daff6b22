// A witness is a node of `data.tree`. This returns who plays it, and then its steps in order.
function stepsTo(node) {
  const rows = [];
  for (let at = node; at !== null; at = data.tree[at][0]) rows.push(data.steps[data.tree[at][1]]);
  return rows.reverse();
}

function stepRow({ yaml = "", step = ["The story begins"], then }, target) {
  const happening = (each) => each.note
    ? el("small", {}, linked(each.note))
    : el(each.line === target ? "p.heard.target" : "p.heard", {},
        el("b", {}, `${each.by} `), el("span.said", {}, nodeLink(linesById.get(each.line).text, `line:${each.line}`)));
  return el("li", {}, el("span.step", { title: yaml }, linked(step)), then.map(happening));
}

// Draws `size` steps at a time, from the end, which is the part that concerns the target line.
// The start is shown only if something happens by itself there.
function stepList([start, ...later], target, size) {
  const steps = start.then.length ? [start, ...later] : later;
  const list = el("ol.witness", { tabindex: -1 });
  const earlier = el("button", { type: "button" });
  let left = steps.length;
  earlier.onclick = () => {
    const end = left;
    left = Math.max(0, end - size);
    list.prepend(...steps.slice(left, end).map((each) => stepRow(each, target)));
    list.start = left + 1;
    earlier.textContent = `Show earlier steps (${left.toLocaleString("en")} more)`;
    if (!left && document.activeElement === earlier) list.focus();
    earlier.hidden = !left;
  };
  earlier.onclick();
  return [earlier, list];
}

for (const details of document.querySelectorAll("[data-proof]")) {
  const draw = () => details.append(...stepList(stepsTo(data.witnesses[details.dataset.proof]), null, Infinity));
  details.addEventListener("toggle", draw, { once: true });
}
