// The "What plays" tab: which line is in view, the state that the writer has set, and the last good answer.

import type { OddsView } from "../messages";
import type { Position, State } from "../protocol";
import { Refresher } from "../refresher";
import { messageOf, type Server, whyStale } from "../server";

export class Odds {
  readonly view: OddsView = { answer: null, stale: "", note: "", chosen: {} };
  readonly refresher = new Refresher((isLatest) => this.refresh(isLatest));
  private position: Position | undefined;
  private hasGoodAnswer = false;

  constructor(
    private readonly server: Server,
    private uri: string,
    private readonly show: (view: OddsView) => void,
  ) {}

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
      const found = await this.server.ask("sr/makePlay", { uri: this.uri, line, state: chosen });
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
    const { uri, position, view } = this;
    const shown = view.answer?.line?.id;
    try {
      let answer = await this.server.ask("sr/whatPlays", { uri, position, state: view.chosen });
      // Off any line, as in a fact's file, the line that was in view stays there and is kept up to date.
      if (!answer.line && !whyStale(answer) && shown && isLatest()) {
        const kept = await this.server.ask("sr/whatPlays", { uri, line: shown, state: view.chosen });
        answer = kept.line ? kept : answer;
      }
      if (!isLatest()) {
        return;
      }
      view.stale = whyStale(answer);
      // A doubtful answer, marked as such, is better than none, but never replaces a good one.
      if (!view.stale || (!this.hasGoodAnswer && !answer.error)) {
        this.hasGoodAnswer = !view.stale && answer.line !== null;
        view.note = answer.line?.id === shown ? view.note : "";
        view.answer = answer;
      }
    } catch (error) {
      view.stale = messageOf(error);
    }
    this.show(view);
  }
}
