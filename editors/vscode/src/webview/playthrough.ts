// The "Playthrough" tab.

import type { PlaythroughView } from "../messages";
import type { Move, Playthrough } from "../protocol";
import { byId, element, fillSelect, redraw, setText, typedById } from "./dom";
import { send } from "./host";
import { bar } from "./odds";

const PLAYER = ["character", "profile"] as const;
/** The step whose lines were listed last. */
let listed = -1;

export function listenToPlaythrough(): void {
  const name = typedById("scenario-name", HTMLInputElement);
  const save = () => send({ type: "save", name: name.value });
  byId("save").addEventListener("click", save);
  name.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) {
      save();
    }
  });
  byId("undo").addEventListener("click", () => send({ type: "undo" }));
  byId("take-out").addEventListener("click", () => send({ type: "takeOut" }));
  byId("start-again").addEventListener("click", () => send({ type: "startAgain" }));
  // A note takes room from the transcript, and a hidden tab cannot be scrolled.
  new ResizeObserver(showCurrentStep).observe(byId("story"));
  for (const key of PLAYER) {
    const select = typedById(`play-${key}`, HTMLSelectElement);
    select.addEventListener("change", () => send({ type: "player", change: { [key]: select.value || null } }));
  }
}

export function drawPlaythrough({ answer, at, canUndo, choices, note, player, stale, stepCount }: PlaythroughView): void {
  const { opening = [], notes = [], steps = [], kept = [], draws = [], moves = [], journal = [] } = answer ?? {};
  for (const key of PLAYER) {
    fillSelect(typedById(`play-${key}`, HTMLSelectElement), choices[key] ?? [], player[key] ?? answer?.[key]);
  }
  redraw("opening", opening, () => rows("text", opening));
  redraw("transcript", [steps, kept, at], () => {
    queueMicrotask(showCurrentStep);
    return [
      ...steps.map((step, index) => stepRow(step, index, index === at)),
      ...kept.map(({ label }) => element("li", "quiet", `${label} (kept for later)`)),
    ];
  });
  setText("latest", steps.at(-1)?.error ?? steps.at(-1)?.happened.join(" ") ?? "");
  redraw("draws", draws, () => draws.map(drawList));
  redraw("moves", moves, () => [...new Set(moves.map((move) => move.group))].map((group) => moveGroup(group, moves)));
  redraw("journal", journal, () => journal.map((entry) => element("li", "", entry)));
  // While an earlier step is in view, the one that fails may not be.
  const failure = steps.slice(at + 1).flatMap(({ error }) => (error ? [`Step ${steps.length}: ${error}`] : []));
  setText("playthrough-note", [...notes, ...failure, note].join(" ").trim());
  if (at !== listed && draws.length > 0) {
    byId("next").scrollTop = 0;
  }
  listed = at;
  // Not `disabled`, which would drop the keyboard's focus.
  byId("undo").setAttribute("aria-disabled", String(!canUndo));
  byId("start-again").setAttribute("aria-disabled", String(stepCount === 0));
  byId("take-out").setAttribute("aria-disabled", String(stepCount === 0 || Boolean(stale)));
  for (const button of byId("next").querySelectorAll("button")) {
    button.setAttribute("aria-disabled", String(Boolean(stale)));
  }
}

function rows(className: string, texts: string[]): HTMLElement[] {
  return texts.map((text) => element("div", className, text));
}

function stepRow(step: Playthrough["steps"][number], index: number, isCurrent: boolean): HTMLElement {
  const button = element("button", "step", step.label);
  button.dataset.key = String(index);
  button.title = "List the lines that could play in this step";
  button.addEventListener("click", () => send({ type: "lookAt", index }));
  const errors = rows("error", step.error ? [step.error] : []);
  const row = element("li", "", button, ...rows("text", step.happened), ...rows("reason", step.notes), ...errors);
  row.setAttribute("aria-current", String(isCurrent));
  return row;
}

/** Of a step that does not fit, the end is shown: that is where the newest row and a refusal are. */
function showCurrentStep(): void {
  const row = byId("transcript").querySelector("[aria-current=true]");
  row?.scrollIntoView({ block: row.clientHeight > byId("story").clientHeight ? "end" : "nearest" });
}

function drawList({ label, lines }: Playthrough["draws"][number]): HTMLElement {
  const items = lines.map(({ id, text, share, played, step }) => {
    const button = element("button", "line", element("span", "text", text), bar(share));
    button.dataset.line = button.dataset.key = button.title = id;
    button.setAttribute("aria-current", String(played));
    button.addEventListener("click", () => send({ type: "pick", step }));
    return element("li", "", button);
  });
  return element("div", "", element("h2", "", label), element("ul", "", ...items));
}

function moveGroup(group: string, moves: Move[]): HTMLElement {
  const buttons = moves
    .filter((move) => move.group === group)
    .map(({ label, step }) => {
      const button = element("button", "secondary", label);
      button.dataset.key = JSON.stringify(step);
      button.addEventListener("click", () => send({ type: "move", step }));
      return button;
    });
  return element("div", "", element("h2", "", group.replaceAll("_", " ")), element("div", "actions", ...buttons));
}
