// What the extension and its webview say to each other.

import type { Choices, Place, Player, Playthrough, State, Step, WhatPlays } from "./protocol";

export type Tab = "odds" | "playthrough";

export interface View<T> {
  /** The last good answer. */
  answer: T | null;
  /** Why that answer is out of date, or "" if it is not. */
  stale: string;
  /** What came of the writer's last command. */
  note: string;
}

export interface OddsView extends View<WhatPlays> {
  /** What the writer has set, as against what the server filled in. */
  chosen: State;
  unfinished: WhatPlays["unfinished"];
}

export interface PlaythroughView extends View<Playthrough> {
  player: Player;
  choices: Choices;
  stepCount: number;
  canUndo: boolean;
  /** The step whose lines are listed. */
  at: number;
}

export type ToWebview =
  | ({ type: "odds" } & OddsView)
  | ({ type: "playthrough" } & PlaythroughView)
  | { type: "open"; tab: Tab };

export type FromWebview =
  | { type: "ready" | "reset" | "makePlay" | "undo" | "startAgain" | "takeOut" }
  | { type: "tab"; tab: Tab }
  | { type: "set"; change: State }
  | { type: "goTo"; place: Place }
  | { type: "player"; change: Player }
  | { type: "move" | "pick"; step: Step }
  | { type: "lookAt"; index: number }
  | { type: "save"; name: string };
