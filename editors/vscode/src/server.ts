// Running `sr lsp`, keeping it running, and asking it questions.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { CloseAction, ErrorAction, ErrorCodes, LanguageClient, ResponseError, State } from "vscode-languageclient/node";
import { locate } from "./locate";
import { named, PROJECT_FILES, type Projects, workspaceFolders } from "./projects";
import type { Answer, Requests } from "./protocol";

const MOST_RESTARTS = 4;
const RESTART_WINDOW_MS = 3 * 60_000;
const LAST_WORDS_MS = 1000;
const KEPT_STDERR = 600;
const UNTRUSTED = 'sr is not run in a folder that you have not trusted. Use "Workspaces: Manage Workspace Trust".';
const NO_PROJECT = 'This folder holds no project. Open one with sr.yaml or content/, or type "sr init" to start one.';

/** The library's own pop-ups are in a programmer's words, so they go to the log alone. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private client: LanguageClient | undefined;
  private process: ChildProcess | undefined;
  private stderr = "";
  private deaths: number[] = [];
  private whyStopped = "sr is starting.";
  /** Starts and stops take turns, and requests wait for them. */
  private turn = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("sr");
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server has started or stopped. */
  readonly onChange = this.changed.event;

  constructor(private readonly projects: Projects) {}

  restart(): Promise<void> {
    this.turn = this.turn.then(async () => {
      await this.stop();
      try {
        await this.start();
      } catch (error) {
        await this.stop();
        void this.giveUp(messageOf(error));
      }
      this.changed.fire();
    });
    return this.turn;
  }

  /** Resolves once no start is under way. */
  settled(): Promise<void> {
    return this.turn;
  }

  /** Return the server's answer, or throw an error that a writer can read. */
  async ask<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    token = new vscode.CancellationTokenSource().token, // the library would send `undefined` as a parameter
  ): Promise<Requests[M]["answer"]> {
    await this.settled();
    const client = this.client;
    if (client?.state !== State.Running) {
      throw new Error(this.whyStopped);
    }
    try {
      return await client.sendRequest(method, params, token);
    } catch (error) {
      client.error(`${method} failed.`, error);
      throw new Error(client.isRunning() ? explain(error) : this.whyStopped, { cause: error });
    }
  }

  async stop(): Promise<void> {
    const { client, process } = this;
    this.client = this.process = undefined;
    // This fails if the server has died or hangs. Either way, the process is ended next.
    await client?.dispose().catch(() => undefined);
    client?.diagnostics?.dispose();
    process?.kill();
  }

  private async start(): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      this.whyStopped = UNTRUSTED;
      return;
    }
    await this.projects.search();
    const { roots } = this.projects;
    await vscode.commands.executeCommand("setContext", "sr.hasProject", roots.length > 0);
    if (roots.length === 0) {
      this.whyStopped = NO_PROJECT;
      return;
    }
    // Trust covers the workspace, and not a project's folder above it.
    const trusted = roots.filter((root) => vscode.workspace.getWorkspaceFolder(vscode.Uri.file(root)));
    const setting = vscode.workspace.getConfiguration("sr").get("path", "").trim();
    const program = locate(setting, [...new Set([...workspaceFolders(), ...trusted])]);
    this.log.appendLine(`Starting ${program} lsp`);
    await this.connect(program, roots[0]);
  }

  private async connect(program: string, cwd: string | undefined): Promise<void> {
    const process = spawn(program, ["lsp"], { cwd, windowsHide: true });
    this.process = process;
    this.stderr = "";
    process.stderr.on("data", (data: Buffer) => (this.stderr = (this.stderr + data.toString()).slice(-KEPT_STDERR)));
    const client = new QuietClient("sr", "sr", () => Promise.resolve(process), {
      documentSelector: named(PROJECT_FILES),
      outputChannel: this.log,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          if (this.client === client) {
            this.died();
          }
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    const closed = new Promise((resolve) => process.once("close", resolve));
    try {
      await once(process, "spawn");
      await Promise.race([client.start(), closed.then(() => Promise.reject(new Error("It ended at once.")))]);
    } catch (error) {
      // Its last words say what is wrong, and can arrive after the broken pipe does.
      await Promise.race([closed, sleep(LAST_WORDS_MS)]);
      throw new Error(`"${program} lsp" did not start. ${this.stderr.trim() || messageOf(error)}`, { cause: error });
    }
    this.client = client;
  }

  private died(): void {
    const now = Date.now();
    this.deaths = [...this.deaths.filter((time) => now - time < RESTART_WINDOW_MS), now];
    if (this.deaths.length > MOST_RESTARTS) {
      void this.giveUp(`sr keeps stopping, so it was not restarted. Use "sr: Restart" to try again.`);
      this.changed.fire();
      return;
    }
    this.whyStopped = "sr stopped, and is being restarted.";
    void this.restart().then(() => {
      if (this.client) {
        void vscode.window.showWarningMessage("sr stopped unexpectedly, and was restarted. Your text is untouched.");
      }
    });
  }

  private async giveUp(reason: string): Promise<void> {
    this.whyStopped = reason;
    this.deaths = [];
    this.log.appendLine(reason);
    const choice = await vscode.window.showErrorMessage(reason, "Try Again", "Set sr.path", "Show Log");
    if (choice === "Try Again") {
      await this.restart();
    } else if (choice === "Set sr.path") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "sr.path");
    } else if (choice === "Show Log") {
      this.log.show();
    }
  }
}

/** Return why an answer cannot be trusted, or "" if it can. */
export function whyStale({ error }: Answer): string {
  return error ?? "";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function explain(error: unknown): string {
  if (error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound) {
    return 'This sr is older than the extension. Install the sr that it came with, then use "sr: Restart".';
  }
  return `sr could not answer: ${messageOf(error)}`;
}
