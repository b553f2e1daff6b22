// The "Playthrough" tab. It keeps only the steps: the server plays them from the start each time.

import { mkdir, writeFile } from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import type { PlaythroughView } from "../messages";
import type { Game, Player, Playthrough as Answer, Step } from "../protocol";
import { Refresher } from "../refresher";
import { messageOf, type Server, whyStale } from "../server";

const FILE_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .'-]*$/u;

export class Playthrough {
  readonly view: PlaythroughView = {
    answer: null,
    stale: "",
    note: "",
    player: {},
    choices: {},
    stepCount: 0,
    canUndo: false,
    at: 0,
  };
  readonly refresher = new Refresher((isLatest) => this.refresh(isLatest));
  private steps: Step[] = [];
  /** The steps that `view.answer` is about. */
  private answered = this.steps;
  /** The step that the writer clicked. Without one, it is the last that was tried. */
  private at: number | undefined;
  /** What Undo goes back to, the latest last. */
  private readonly earlier: Game[] = [];

  constructor(
    private readonly server: Server,
    private readonly uri: string,
    private readonly show: (view: PlaythroughView) => void,
  ) {}

  /** The same steps are replayed for the new player, so that a slip of the hand loses nothing. */
  setPlayer(change: Player): void {
    this.change({ ...this.game, ...change });
  }

  /** Who plays, unless that is settled. */
  suggest(player: Player): void {
    if (!this.view.canUndo && !this.view.player.character) {
      this.restore({ ...player, steps: [] });
    }
  }

  open(witness: Game): void {
    const hadSteps = this.steps.length > 0;
    this.change(witness);
    this.view.note = hadSteps ? "Undo brings back the playthrough that you had going." : "";
  }

  get game(): Game {
    return { ...this.view.player, steps: this.steps };
  }

  /** A move takes the place of a step that fails, and the later steps stay. */
  move(step: Step): void {
    if (!this.view.stale) {
      const failed = this.answered === this.steps ? firstFailure(this.view.answer) : undefined;
      this.splice(failed ?? this.steps.length, [step]);
    }
  }

  /** Put this, or nothing, in the place of the step whose lines are listed. */
  replace(...steps: Step[]): void {
    const { at, stale } = this.view;
    // A click on a list that is about to be redrawn would change the wrong step.
    if (!stale && this.answered === this.steps && at >= 0) {
      const clicked = this.at;
      this.splice(at, steps);
      this.at = steps.length > 0 ? clicked : undefined;
    }
  }

  lookAt(index: number): void {
    this.at = index;
    this.refresher.request();
  }

  private splice(index: number, steps: Step[]): void {
    this.play([...this.steps.slice(0, index), ...steps, ...this.steps.slice(index + 1)]);
  }

  undo(): void {
    this.restore(this.earlier.pop() ?? { ...this.game, steps: this.steps.slice(0, -1) });
  }

  play(steps: Step[]): void {
    this.change({ ...this.game, steps });
  }

  private change(game: Game): void {
    this.earlier.push(this.game);
    this.restore(game);
  }

  restore({ steps, ...player }: Game): void {
    this.steps = steps;
    this.at = undefined;
    this.view.player = player;
    this.view.canUndo = steps.length > 0 || this.earlier.length > 0;
    this.view.stepCount = steps.length;
    this.view.note = "";
    this.refresher.request();
  }

  async save(name: string): Promise<void> {
    try {
      this.view.note = `Saved as ${vscode.workspace.asRelativePath(await this.write(name))}.`;
    } catch (error) {
      this.view.note = `Not saved. ${messageOf(error)}`;
    }
    this.show(this.view);
  }

  /** Return the new scenario's path. */
  private async write(name: string): Promise<string> {
    const stem = name.trim().normalize().replace(/\.ya?ml$/i, "");
    if (!FILE_NAME.test(stem)) {
      throw new Error("Give it a name of letters, digits, spaces and dashes, such as first-talk.");
    }
    const answer = await this.ask(stem);
    if (whyStale(answer)) {
      throw new Error(whyStale(answer));
    }
    if (firstFailure(answer) !== undefined) {
      throw new Error("A step fails. Take it out, or make another move in its place.");
    }
    if (answer.outOfDate && answer.steps.some(({ notes }) => notes.length > 0)) {
      throw new Error("A step names something that is unfinished. Finish it, or take the step out.");
    }
    if (!answer.scenario || answer.nameError) {
      throw new Error(answer.nameError ?? "Make a move first.");
    }
    const folder = vscode.Uri.parse(answer.folder).fsPath;
    const file = path.join(folder, `${stem}.yaml`);
    await mkdir(folder, { recursive: true });
    await writeFile(file, answer.scenario, { flag: "wx" }).catch((error: unknown) => {
      const exists = error instanceof Error && "code" in error && error.code === "EEXIST";
      throw exists ? new Error(`${stem}.yaml already exists. Choose another name.`) : error;
    });
    return file;
  }

  private ask(name?: string): Promise<Answer> {
    return this.server.ask("sr/playthrough", { uri: this.uri, ...this.game, name, at: this.at });
  }

  private async refresh(isLatest: () => boolean): Promise<void> {
    try {
      const answer = await this.ask();
      if (!isLatest()) {
        return;
      }
      this.view.stale = whyStale(answer);
      if (answer.choices.profile?.length) {
        this.view.choices = answer.choices;
      }
      if (!this.view.stale) {
        this.view.answer = answer;
        this.view.at = Math.min(this.at ?? Infinity, answer.steps.length - 1);
        // The answer has them in today's names.
        this.answered = this.steps = [...answer.steps, ...answer.kept].map(({ step }) => step);
        if (this.view.player.character && answer.notes.length === 0) {
          this.view.player.character = answer.character;
        }
      }
    } catch (error) {
      this.view.stale = messageOf(error);
    }
    this.show(this.view);
  }
}

function firstFailure(answer: Answer | null): number | undefined {
  const index = answer?.steps.findIndex((step) => step.error) ?? -1;
  return index < 0 ? undefined : index;
}
