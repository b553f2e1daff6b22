// The requests that `sr lsp` answers, beyond the standard ones.

export interface Position {
  line: number;
  character: number;
}

export interface Place {
  uri: string;
  range: { start: Position; end: Position };
}

/** One step of a scenario. Only the server looks inside it. */
export type Step = unknown;

export const SETTINGS = ["character", "relationship", "phase", "location", "mood", "profile", "npc", "exchange", "option"] as const;
export type Setting = (typeof SETTINGS)[number];

export interface State extends Partial<Record<Setting, string | null>> {
  seed?: number;
  topics?: string[];
  facts?: Record<string, string>;
  variables?: Record<string, string | number>;
  steps?: Step[];
  prompt?: Step;
}

export interface Choices extends Partial<Record<Setting | "topics" | "levels", string[]>> {
  facts?: { id: string; description: string | null }[];
  variables?: { id: string; description: string; range?: [number, number]; states?: string[] }[];
}

export interface Answer {
  outOfDate: boolean;
  unfinished: { name: string; place: Place }[];
  error: string | null;
}

export interface Line {
  id: string;
  text: string;
  place: Place;
}

export interface WhatPlays extends Answer {
  line: Line | null;
  title: string;
  state: State;
  choices: Choices;
  plays: (Line & { share: number })[];
  stopped: (Line & { reasons: string[] })[];
  more: number;
  warnings: string[];
  held: State | null;
  notes: string[];
}

export interface Move {
  group: string;
  label: string;
  step: Step;
}

export interface Playthrough extends Answer, Player {
  opening: string[];
  notes: string[];
  steps: { step: Step; label: string; happened: string[]; notes: string[]; error: string | null }[];
  kept: { step: Step; label: string }[];
  draws: { label: string; lines: { id: string; text: string; share: number; played: boolean; step: Step }[] }[];
  moves: Move[];
  journal: string[];
  scenario: string;
  folder: string;
  nameError: string | null;
  choices: Choices;
}

export interface Test {
  id: string;
  kind: "scenario" | "promise" | "check";
  name: string;
  place: Place;
}

export interface CheckFinding {
  rule: string;
  severity: string;
  characters: string[];
  message: string;
  place: Place | null;
  scenario: string | null;
}

export type Player = Pick<State, "character" | "profile" | "seed">;

/** All that it takes to play a playthrough again. A witness is one. */
export type Game = Player & { steps: Step[] };

export interface Requests {
  "sr/whatPlays": {
    params: { uri: string; position?: Position; line?: string; state: State; lenient: true };
    answer: WhatPlays;
  };
  "sr/makePlay": {
    params: { uri: string; line: string; state: State };
    answer: Answer & { verdict: string; reason: string; help: string; state: State | null };
  };
  "sr/playthrough": { params: Game & { uri: string; name?: string; at?: number }; answer: Playthrough };
  "sr/tests": { params: { uri: string }; answer: Answer & { tests: Test[]; revision: string } };
  "sr/runTest": {
    params: { uri: string; id: string };
    answer: Answer & {
      passed: boolean;
      waits: boolean;
      message: string;
      place: Place | null;
      findings?: CheckFinding[];
      revision: string;
    };
  };
}
