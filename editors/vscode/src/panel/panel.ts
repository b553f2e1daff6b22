// The panel's window: it follows the editor, and passes messages between the webview and the two tabs.

import * as vscode from "vscode";
import type { FromWebview, Tab, ToWebview } from "../messages";
import { toLocation } from "../places";
import { type Projects, projectUri, workspaceFolders } from "../projects";
import type { Game, Place } from "../protocol";
import type { Server } from "../server";
import { Odds, type SavedOdds } from "./odds";
import { page } from "./page";
import { Playthrough } from "./playthrough";

interface Tabs {
  odds: Odds;
  playthrough: Playthrough;
}

/** What outlives a reload, or closing the panel. */
interface Saved {
  root?: string;
  tab: Tab;
  projects: Record<string, { odds: SavedOdds; game: Game }>;
}

export const PANEL = "sr.panel";

export class Panel {
  /** Each project has its own state and playthrough. */
  private readonly tabsByRoot = new Map<string, Tabs>();
  private readonly memory: vscode.Memento;
  private readonly saved: Saved;
  private root: string | undefined;
  private tab: Tab;
  private editorColumn = vscode.ViewColumn.One;
  private closed = false;

  /** VS Code passes `window` when it brings the panel back after a reload. */
  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
    private readonly projects: Projects,
    onClose: () => void,
    private readonly window = vscode.window.createWebviewPanel(
      PANEL,
      "What Plays",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { retainContextWhenHidden: true },
    ),
  ) {
    this.memory = context.workspaceState;
    this.saved = this.memory.get<Saved>(PANEL, { tab: "odds", projects: {} });
    this.tab = this.saved.tab;
    const built = vscode.Uri.joinPath(context.extensionUri, "dist");
    this.window.webview.options = { enableScripts: true, localResourceRoots: [built] };
    this.window.webview.html = page(this.window.webview, built);
    const listeners = vscode.Disposable.from(
      this.window.webview.onDidReceiveMessage((message: FromWebview) => this.receive(message)),
      this.window.onDidChangeViewState(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      projects.onEdit(() => this.refresh()),
      server.onChange(() => this.catchUp()),
    );
    this.window.onDidDispose(() => {
      this.closed = true;
      listeners.dispose();
      onClose();
    });
    this.follow(vscode.window.activeTextEditor);
  }

  focus(): void {
    this.window.reveal();
  }

  openWitness(uri: vscode.Uri, witness: Game): void {
    this.root = this.projects.rootOf(uri) ?? this.root;
    this.tabs.playthrough.open(witness);
    this.tab = "playthrough";
    this.window.reveal();
    void this.window.webview.postMessage({ type: "open", tab: this.tab } satisfies ToWebview);
  }

  private get tabs(): Tabs {
    const { roots } = this.projects;
    const last = roots.length === 0 ? this.saved.root : roots.find((each) => each === this.saved.root);
    const root = this.root ?? last ?? roots[0] ?? workspaceFolders()[0] ?? "";
    let tabs = this.tabsByRoot.get(root);
    if (!tabs) {
      const post = (message: ToWebview) => {
        if (!this.closed && this.tabs === tabs) {
          void this.window.webview.postMessage(message);
          this.save(root);
        }
      };
      tabs = {
        odds: new Odds(this.server, projectUri(root), (view) => post({ type: "odds", ...view })),
        playthrough: new Playthrough(this.server, projectUri(root), (view) => post({ type: "playthrough", ...view })),
      };
      this.tabsByRoot.set(root, tabs);
      const saved = this.saved.projects[root];
      if (saved) {
        tabs.odds.restore(saved.odds);
        tabs.playthrough.restore(saved.game);
      }
    }
    return tabs;
  }

  private save(root: string): void {
    const { odds, playthrough } = this.tabs;
    const projects = { ...this.saved.projects, [root]: { odds: odds.saved, game: playthrough.game } };
    void this.memory.update(PANEL, Object.assign(this.saved, { root, tab: this.tab, projects }));
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || !this.projects.holds(editor.document)) {
      return;
    }
    const { uri } = editor.document;
    const { line, character } = editor.selection.active;
    const before = this.root;
    this.root = this.projects.rootOf(uri);
    // A line opened in the panel's own column would cover it.
    if (editor.viewColumn && editor.viewColumn !== this.window.viewColumn) {
      this.editorColumn = editor.viewColumn;
    }
    this.tabs.odds.follow(uri.toString(), { line, character });
    if (this.root !== before) {
      this.refresh();
    }
  }

  /** The panel may have been opened before the projects were found. */
  private catchUp(): void {
    if (this.root === undefined) {
      this.follow(vscode.window.visibleTextEditors.find(({ document }) => this.projects.holds(document)));
    }
    this.refresh();
  }

  /** A tab that is out of sight is refreshed too, or it would miss a rename. */
  private refresh(): void {
    if (this.closed) {
      return;
    }
    const { odds, playthrough } = this.tabs;
    odds.refresher.request();
    if (this.tab === "playthrough" || playthrough.game.steps.length > 0) {
      playthrough.refresher.request();
    }
  }

  private async receive(message: FromWebview): Promise<void> {
    const { odds, playthrough } = this.tabs;
    switch (message.type) {
      case "ready":
        if (this.tab !== "odds") {
          void this.window.webview.postMessage({ type: "open", tab: this.tab } satisfies ToWebview);
        }
        this.catchUp();
        break;
      case "tab":
        this.tab = message.tab;
        if (odds.view.answer?.line) {
          const { character, profile } = odds.view.answer.state;
          playthrough.suggest({ character, profile });
        }
        this.refresh();
        break;
      case "set":
        odds.set(message.change);
        break;
      case "reset":
        odds.choose({});
        break;
      case "makePlay":
        await odds.makePlay();
        break;
      case "goTo":
        await this.goTo(message.place);
        break;
      case "player":
        playthrough.setPlayer(message.change);
        break;
      case "move":
        playthrough.move(message.step);
        break;
      case "pick":
        playthrough.replace(message.step);
        break;
      case "takeOut":
        playthrough.replace();
        break;
      case "lookAt":
        playthrough.lookAt(message.index);
        break;
      case "undo":
        playthrough.undo();
        break;
      case "startAgain":
        playthrough.play([]);
        break;
      case "save":
        await playthrough.save(message.name);
        break;
    }
  }

  private async goTo(place: Place): Promise<void> {
    const { uri, range } = toLocation(place);
    const selection = new vscode.Range(range.start, range.start);
    await vscode.window.showTextDocument(uri, { viewColumn: this.editorColumn, selection });
  }
}
