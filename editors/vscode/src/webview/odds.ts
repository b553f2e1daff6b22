// The "What plays" tab.

import type { OddsView } from "../messages";
import type { Line, WhatPlays } from "../protocol";
import { drawControls, listenToControls } from "./controls";
import { byId, element, redraw, setText } from "./dom";
import { send } from "./host";

export function listenToOdds(): void {
  listenToControls();
  byId("make-play").addEventListener("click", () => send({ type: "makePlay" }));
  byId("reset").addEventListener("click", () => send({ type: "reset" }));
}

export function drawOdds({ answer, chosen, note, stale, unfinished }: OddsView): void {
  redraw("unfinished", unfinished, () =>
    unfinished.length > 0 ? ["Unfinished, and left out: ", ...unfinished.map(link)] : [],
  );
  const current = answer?.line;
  const steps = answer?.state.steps?.length ?? 0;
  const after = steps > 0 ? `This is the state after ${steps} ${steps === 1 ? "step" : "steps"} of play.` : "";
  setText("odds-note", [note, after, ...(answer?.notes ?? [])].join(" ").trim());
  for (const id of ["controls", "results", "make-play"]) {
    byId(id).hidden = !current;
  }
  byId("reset").hidden = !current && Object.keys(chosen).length === 0;
  setText("verdict", current ? verdict(answer, current) : "");
  if (!current) {
    setText("title", stale ? "" : "Put the cursor on a line or a thought.");
    return;
  }
  setText("title", answer.title);
  // An old answer must not undo what the writer has set since.
  const facts = { ...answer.state.facts, ...chosen.facts };
  const variables = { ...answer.state.variables, ...chosen.variables };
  drawControls(stale ? { ...answer.state, ...chosen, facts, variables } : answer.state, answer.choices);
  redraw("warnings", answer.warnings, () => answer.warnings.map((warning) => element("li", "reason", warning)));
  redraw("plays", [answer.plays, current.id], () => answer.plays.map((line) => row(line, current, bar(line.share))));
  redraw("stopped", [answer.stopped, current.id], () => {
    // The cursor's line comes first, since it is the one that the writer is asking about.
    const lines = [...answer.stopped].sort((a, b) => Number(b.id === current.id) - Number(a.id === current.id));
    return lines.map((line) => row(line, current, ...line.reasons.map((reason) => element("span", "reason", reason))));
  });
  setText("more", answer.more > 0 ? `And ${answer.more} more.` : "");
}

function link({ name, place }: WhatPlays["unfinished"][number]): HTMLElement {
  const button = element("button", "link", name);
  button.dataset.key = name;
  button.addEventListener("click", () => send({ type: "goTo", place }));
  return button;
}

/** Return how the cursor's line fares, since its own row may be out of sight. */
function verdict({ plays }: WhatPlays, { id }: Line): string {
  const share = plays.find((line) => line.id === id)?.share;
  return share === undefined ? `${id} does not play in this state.` : `${id} plays: ${percent(share)}`;
}

function row(line: Line, current: Line, ...details: Node[]): HTMLElement {
  const button = element("button", "line", element("span", "id", line.id), element("span", "text", line.text), ...details);
  button.dataset.line = button.dataset.key = line.id;
  button.setAttribute("aria-current", String(line.id === current.id));
  button.addEventListener("click", () => send({ type: "goTo", place: line.place }));
  return element("li", "", button);
}

export function bar(share: number): HTMLElement {
  const filled = element("span", "filled");
  filled.style.width = `${share * 100}%`;
  return element("span", "chance", element("span", "bar", filled), element("span", "share", percent(share)));
}

/** Return a share as `sr simulate` prints it, which rounds a half to the even number. */
function percent(share: number): string {
  const exact = share * 100;
  if (exact < 1) {
    return "<1%";
  }
  return `${exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact)}%`;
}
