// The panel's window: it follows the editor, and passes messages between the webview and the two tabs.

import * as vscode from "vscode";
import type { FromWebview, Tab, ToWebview } from "../messages";
import { toLocation } from "../places";
import { type Projects, projectUri, workspaceFolders } from "../projects";
import type { Game, Place } from "../protocol";
import type { Server } from "../server";
import { Odds } from "./odds";
import { page } from "./page";
import { Playthrough } from "./playthrough";

interface Tabs {
  odds: Odds;
  playthrough: Playthrough;
}

export class Panel {
  private readonly window: vscode.WebviewPanel;
  /** Each project has its own state and playthrough. */
  private readonly tabsByRoot = new Map<string, Tabs>();
  private root: string | undefined;
  private tab: Tab = "odds";
  private editorColumn = vscode.ViewColumn.One;
  private closed = false;

  constructor(
    extension: vscode.Uri,
    private readonly server: Server,
    private readonly projects: Projects,
    onClose: () => void,
  ) {
    const built = vscode.Uri.joinPath(extension, "dist");
    this.window = vscode.window.createWebviewPanel(
      "sr.panel",
      "What Plays",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [built], retainContextWhenHidden: true },
    );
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
    const root = this.root ?? this.projects.roots[0] ?? workspaceFolders()[0] ?? "";
    let tabs = this.tabsByRoot.get(root);
    if (!tabs) {
      const post = (message: ToWebview) => {
        if (!this.closed && this.tabs === tabs) {
          void this.window.webview.postMessage(message);
        }
      };
      tabs = {
        odds: new Odds(this.server, projectUri(root), (view) => post({ type: "odds", ...view })),
        playthrough: new Playthrough(this.server, projectUri(root), (view) => post({ type: "playthrough", ...view })),
      };
      this.tabsByRoot.set(root, tabs);
    }
    return tabs;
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

  private refresh(): void {
    if (!this.closed && this.window.visible) {
      this.tabs[this.tab].refresher.request();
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
