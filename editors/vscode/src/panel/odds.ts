// The "What plays" tab: which line is in view, the state that the writer has set, and the last good answer.

import { isDeepStrictEqual } from "node:util";
import type { OddsView } from "../messages";
import type { Position, State, WhatPlays } from "../protocol";
import { Refresher } from "../refresher";
import { messageOf, type Server, whyStale } from "../server";

const SLOW_MS = 5000;

/** What outlives a reload. */
export interface SavedOdds {
  chosen: State;
  line?: string;
}

export class Odds {
  readonly view: OddsView = { answer: null, stale: "", note: "", chosen: {}, unfinished: [] };
  readonly refresher = new Refresher((isLatest) => this.refresh(isLatest));
  private position: Position | undefined;
  /** The line that was last in view. */
  private line: string | undefined;

  constructor(
    private readonly server: Server,
    private uri: string,
    private readonly show: (view: OddsView) => void,
  ) {}

  get saved(): SavedOdds {
    return { chosen: this.view.chosen, line: this.line };
  }

  restore({ chosen, line }: SavedOdds): void {
    this.view.chosen = chosen;
    this.line = line;
  }

  follow(uri: string, position: Position): void {
    this.uri = uri;
    this.position = position;
    this.refresher.request();
  }

  set(change: State): void {
    const { chosen } = this.view;
    // One character's steps and knowledge are not another's.
    if ("character" in change) {
      this.choose({ ...chosen, steps: undefined, prompt: undefined, facts: undefined, variables: undefined, ...change });
    } else {
      const variables = { ...chosen.variables, ...change.variables };
      this.choose({ ...chosen, ...change, facts: { ...chosen.facts, ...change.facts }, variables });
    }
  }

  choose(state: State, note = ""): void {
    this.view.chosen = state;
    this.view.note = note;
    this.refresher.request();
  }

  async makePlay(): Promise<void> {
    const { answer, chosen } = this.view;
    if (!answer?.line) {
      return;
    }
    const line = answer.line.id;
    const isWanted = () => this.view.chosen === chosen && this.view.answer?.line?.id === line;
    this.tell("Looking for a way…");
    try {
      // What was chosen may be gone by now.
      const state = { character: chosen.character && answer.state.character, profile: answer.state.profile };
      const found = await this.server.ask("sr/makePlay", { uri: this.uri, line, state });
      if (!isWanted()) {
        this.tell("");
      } else if (found.state && !whyStale(found)) {
        this.choose(found.state, found.reason);
      } else {
        this.tell(whyStale(found) || `${found.reason} ${found.help}`);
      }
    } catch (error) {
      this.tell(messageOf(error));
    }
  }

  private tell(note: string): void {
    this.view.note = note;
    this.show(this.view);
  }

  private async refresh(isLatest: () => boolean): Promise<void> {
    const { uri, position, view, line } = this;
    const params = { uri, state: view.chosen, lenient: true } as const;
    const slow = setTimeout(() => this.show({ ...view, stale: 'sr is busy. If this lasts, use "sr: Restart".' }), SLOW_MS);
    try {
      let answer = await this.server.ask("sr/whatPlays", { ...params, position });
      // Off any line, as in a fact's file or an unfinished line, the line that was in view stays there.
      if (!answer.line && !answer.error && line && isLatest()) {
        const kept = await this.server.ask("sr/whatPlays", { ...params, line });
        answer = kept.line ? kept : answer;
      }
      if (!isLatest()) {
        return;
      }
      this.accept(answer);
    } catch (error) {
      view.stale = messageOf(error);
    } finally {
      clearTimeout(slow);
    }
    this.show(view);
  }

  private accept(answer: WhatPlays): void {
    const { view } = this;
    view.unfinished = answer.unfinished;
    if (answer.held && !isDeepStrictEqual(answer.held, view.chosen)) {
      view.chosen = answer.held;
    }
    const isBeingTyped = !answer.line && answer.outOfDate && view.answer?.line;
    view.stale = whyStale(answer) || (isBeingTyped ? "These are the odds from when this line could last be read." : "");
    if (!view.stale) {
      view.note = answer.line?.id === this.line ? view.note : "";
      view.answer = answer;
      this.line = answer.line?.id ?? this.line;
    }
  }
}
