// The "Playthrough" tab.

import type { PlaythroughView } from "../messages";
import type { Choices, Move, Playthrough } from "../protocol";
import { byId, element, fillSelect, redraw, setText, typedById } from "./dom";
import { send } from "./host";

const PLAYER = ["character", "profile"] as const;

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
  byId("start-again").addEventListener("click", () => send({ type: "startAgain" }));
  for (const key of PLAYER) {
    const select = typedById(`play-${key}`, HTMLSelectElement);
    select.addEventListener("change", () => send({ type: "player", change: { [key]: select.value || null } }));
  }
}

export function drawPlaythrough(view: PlaythroughView, choices: Choices): void {
  const { answer, canUndo, note, player, stale, stepCount } = view;
  const { opening = [], steps = [], moves = [], journal = [] } = answer ?? {};
  for (const key of PLAYER) {
    fillSelect(typedById(`play-${key}`, HTMLSelectElement), choices[key] ?? [], player[key] ?? answer?.[key]);
  }
  redraw("opening", opening, () => opening.map((text) => element("div", "text", text)));
  drawTranscript(steps);
  const unplayed = stale ? 0 : stepCount - steps.length;
  setText("unplayed", unplayed > 0 ? `Steps kept until that one plays again: ${unplayed}. A new move drops them.` : "");
  redraw("moves", moves, () => [...new Set(moves.map((move) => move.group))].map((group) => moveGroup(group, moves)));
  redraw("journal", journal, () => journal.map((entry) => element("li", "", entry)));
  setText("playthrough-note", note);
  // Not `disabled`, which would drop the keyboard's focus.
  byId("undo").setAttribute("aria-disabled", String(!canUndo));
  byId("start-again").setAttribute("aria-disabled", String(stepCount === 0));
  for (const button of byId("moves").querySelectorAll("button")) {
    button.setAttribute("aria-disabled", String(Boolean(stale)));
  }
}

function drawTranscript(steps: Playthrough["steps"]): void {
  const transcript = byId("transcript");
  const before = transcript.childElementCount;
  redraw("transcript", steps, () =>
    steps.map(({ label, happened, error }) => {
      const rows = happened.map((text) => element("div", "text", text));
      return element("li", "", element("div", "quiet", label), ...rows, error ? element("div", "error", error) : "");
    }),
  );
  if (steps.length !== before) {
    transcript.scrollTop = transcript.scrollHeight;
  }
  const last = steps.at(-1);
  setText("latest", last?.error ?? last?.happened.join(" ") ?? "");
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
