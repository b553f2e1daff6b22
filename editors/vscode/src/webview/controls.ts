// The controls that set the state. The server says what can be chosen.

import { type Choices, SETTINGS, type State } from "../protocol";
import { byId, element, fillSelect, redraw, setText, typedById } from "./dom";
import { send } from "./host";

const UNKNOWN = "none";

const newFact = typedById("new-fact", HTMLSelectElement);
let levels: string[] = [];

function set(change: State): void {
  send({ type: "set", change });
}

export function listenToControls(): void {
  for (const setting of SETTINGS) {
    const select = typedById(setting, HTMLSelectElement);
    select.addEventListener("change", () => set({ [setting]: select.value || null }));
  }
  byId("topics").addEventListener("change", () => {
    const ticked = byId("topics").querySelectorAll<HTMLInputElement>("input:checked");
    set({ topics: [...ticked].map((box) => box.value) });
  });
  byId("add-fact").addEventListener("click", () => {
    if (newFact.value && levels[0]) {
      set({ facts: { [newFact.value]: levels[0] } });
    }
  });
}

export function drawControls(state: State, choices: Choices): void {
  for (const setting of SETTINGS) {
    const select = typedById(setting, HTMLSelectElement);
    fillSelect(select, choices[setting] ?? [], state[setting]);
    // A thought has no mood, and most lines have only one speaker.
    const isFixed = !state[setting] || (setting === "npc" && select.length < 2);
    select.parentElement?.toggleAttribute("hidden", isFixed);
  }
  drawTopics(state.topics ?? [], choices.topics ?? []);
  drawFacts(state.facts ?? {}, choices);
  drawVariables(state.variables ?? {}, choices.variables ?? []);
}

function drawVariables(values: NonNullable<State["variables"]>, variables: NonNullable<Choices["variables"]>): void {
  byId("variables").parentElement?.toggleAttribute("hidden", variables.length === 0);
  redraw("variables", [values, variables], () =>
    variables.map(({ id, description, range, states }) => {
      const control = range ? element("input", "") : element("select", "");
      if (control instanceof HTMLInputElement) {
        Object.assign(control, { type: "number", min: range?.[0], max: range?.[1], value: values[id] });
      } else {
        fillSelect(control, (states ?? []).map(String), String(values[id]));
      }
      control.dataset.key = id;
      control.addEventListener("change", () => set({ variables: { [id]: control.value } }));
      const row = element("label", "", element("span", "id", range ? `${id} (${range.join(" to ")})` : id), control);
      row.title = description;
      return row;
    }),
  );
}

function drawTopics(chosen: string[], topics: string[]): void {
  setText("topics-summary", `Topics: ${chosen.join(", ") || "none"}`);
  redraw("topics", [chosen, topics], () =>
    [...new Set([...topics, ...chosen])].map((topic) => {
      const box = element("input", "");
      box.type = "checkbox";
      box.value = box.dataset.key = topic;
      box.checked = chosen.includes(topic);
      return element("label", "", box, topic);
    }),
  );
}

function drawFacts(facts: NonNullable<State["facts"]>, choices: Choices): void {
  const known = new Map(Object.entries(facts).filter(([, level]) => level !== UNKNOWN));
  const descriptions = new Map(choices.facts?.map(({ id, description }) => [id, description]));
  const others = [...descriptions.keys()].filter((id) => !known.has(id));
  levels = (choices.levels ?? []).filter((level) => level !== UNKNOWN);
  setText("facts-summary", `Known facts: ${known.size}`);
  fillSelect(newFact, others, others.includes(newFact.value) ? newFact.value : null, "(choose one)");
  redraw("facts", [[...known], levels], () =>
    [...known].map(([id, level]) => {
      const select = element("select", "");
      select.dataset.key = id;
      fillSelect(select, [UNKNOWN, ...levels], level);
      select.addEventListener("change", () => set({ facts: { [id]: select.value } }));
      const row = element("label", "", element("span", "id", id), select);
      row.title = descriptions.get(id) ?? "";
      return row;
    }),
  );
}
