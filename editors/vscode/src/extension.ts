import * as vscode from "vscode";
import { PANEL, Panel } from "./panel/panel";
import { isWorkspaceYaml, Projects } from "./projects";
import type { Game } from "./protocol";
import { Server } from "./server";
import { offerSnippets } from "./snippets";
import { TestExplorer } from "./testExplorer";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const projects = new Projects();
  const server = new Server(projects);
  const restart = () => server.restart();
  const lookForNewProject = async () => {
    await server.settled();
    if (vscode.workspace.isTrusted && (await projects.search())) {
      await restart();
    }
  };
  let panel: Panel | undefined;
  const showPanel = (window?: vscode.WebviewPanel) => {
    if (panel) {
      window?.dispose();
      panel.focus();
    } else {
      panel = new Panel(context, server, projects, () => (panel = undefined), window);
    }
  };

  context.subscriptions.push(
    projects,
    new TestExplorer(server, projects),
    offerSnippets(projects),
    vscode.commands.registerCommand("sr.restart", restart),
    vscode.commands.registerCommand("sr.showPanel", () => showPanel()),
    vscode.window.registerWebviewPanelSerializer(PANEL, {
      deserializeWebviewPanel: (window) => {
        showPanel(window);
        return Promise.resolve();
      },
    }),
    vscode.commands.registerCommand("sr.openWitness", async (uri: vscode.Uri | string, witness: Game) => {
      await vscode.commands.executeCommand("sr.showPanel");
      panel?.openWitness(vscode.Uri.parse(uri.toString()), witness);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("sr.path") && restart()),
    vscode.workspace.onDidOpenTextDocument(
      (document) => isWorkspaceYaml(document) && !projects.holds(document) && lookForNewProject(),
    ),
    projects.onNewFile((uri) => !projects.rootOf(uri) && lookForNewProject()),
  );
  running = server;
  void restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
