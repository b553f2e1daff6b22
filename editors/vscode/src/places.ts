import * as vscode from "vscode";
import type { Place } from "./protocol";

export function toLocation({ uri, range: { start, end } }: Place): vscode.Location {
  return new vscode.Location(vscode.Uri.parse(uri), new vscode.Range(start.line, start.character, end.line, end.character));
}
