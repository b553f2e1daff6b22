// Which folders of the workspace hold a project, and when their files change.

import { existsSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

const SETTINGS_FILE = "sr.yaml";
const YAML = "**/*.{[yY][aA][mM][lL],[yY][mM][lL]}";
/** All that sr may read or edit. It goes by name, since a file's language depends on the writer's other extensions. */
export const PROJECT_FILES = "**/{*.[yY][aA][mM][lL],*.[yY][mM][lL],*.[pP][oO],voice.lock}";
const NOT_CONTENT = "**/{node_modules,.venv,venv,.git}/**";
/** The server looks at the disk about once a second. */
const DISK_DELAY_MS = 1500;

export class Projects implements vscode.Disposable {
  roots: string[] = [];
  private readonly edited = new vscode.EventEmitter<void>();
  /** Fires when a project's file is typed in, or changes on disk. */
  readonly onEdit = this.edited.event;
  private readonly watcher = vscode.workspace.createFileSystemWatcher(PROJECT_FILES);
  readonly onNewFile = this.watcher.onDidCreate;
  private timer: NodeJS.Timeout | undefined;
  private readonly listeners = [
    this.watcher.onDidCreate(() => this.changedOnDisk()),
    this.watcher.onDidChange(() => this.changedOnDisk()),
    this.watcher.onDidDelete(() => this.changedOnDisk()),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && this.rootOf(document.uri) && matches(document, PROJECT_FILES)) {
        this.edited.fire();
      }
    }),
  ];

  /** Return whether a project was found that was not known before. */
  async search(): Promise<boolean> {
    const nested = await vscode.workspace.findFiles(`**/${SETTINGS_FILE}`, NOT_CONTENT);
    const roots = nested.map((file) => path.dirname(file.fsPath));
    const open = vscode.workspace.textDocuments.filter(isWorkspaceYaml).map(({ uri }) => path.dirname(uri.fsPath));
    for (const start of new Set([...workspaceFolders(), ...open])) {
      const root = roots.find((each) => isInside(start, each)) ?? (await rootAbove(start));
      if (root) {
        roots.push(root);
      }
    }
    const isNew = roots.some((root) => !this.roots.includes(root));
    this.roots = [...new Set(roots)].sort();
    return isNew;
  }

  holds(document: vscode.TextDocument): boolean {
    return matches(document, YAML) && this.rootOf(document.uri) !== undefined;
  }

  /** Return the innermost project around a file. */
  rootOf(uri: vscode.Uri): string | undefined {
    return this.roots.filter((root) => isInside(uri.fsPath, root)).at(-1);
  }

  private changedOnDisk(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.edited.fire(), DISK_DELAY_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(...this.listeners, this.watcher, this.edited).dispose();
  }
}

/** Return a URI by which a request can name a project. The file need not exist. */
export function projectUri(root: string): string {
  return vscode.Uri.file(path.join(root, SETTINGS_FILE)).toString();
}

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}

export function isWorkspaceYaml(document: vscode.TextDocument): boolean {
  return matches(document, YAML) && vscode.workspace.getWorkspaceFolder(document.uri) !== undefined;
}

/** Return a selector for files with such names. One that has a path but was never saved is "untitled". */
export function named(pattern: string): { scheme: string; pattern: string }[] {
  return ["file", "untitled"].map((scheme) => ({ scheme, pattern }));
}

function matches(document: vscode.TextDocument, pattern: string): boolean {
  return vscode.languages.match(named(pattern), document) > 0;
}

function isInside(file: string, folder: string): boolean {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== ".." && !path.isAbsolute(way);
}

async function rootAbove(folder: string): Promise<string | undefined> {
  if (await isProject(folder)) {
    return folder;
  }
  const parent = path.dirname(folder);
  return parent === folder ? undefined : rootAbove(parent);
}

async function isProject(folder: string): Promise<boolean> {
  if (existsSync(path.join(folder, SETTINGS_FILE))) {
    return true;
  }
  // Many web sites have a content/ too, but of Markdown.
  const content = path.join(folder, "content");
  if (!existsSync(content)) {
    return false;
  }
  return (await vscode.workspace.findFiles(new vscode.RelativePattern(content, YAML), null, 1)).length > 0;
}
