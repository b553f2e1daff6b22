// Snippets are offered only where a list's next item can begin. Declared in package.json, they would also
// pop up whenever a character says "line", "thought" or "promise".

import * as vscode from "vscode";
import type { Projects } from "./projects";

const SNIPPETS = [
  {
    list: "lines",
    name: "line",
    detail: "A line of dialogue",
    keys: ["id: ${1:id}", 'text: "$2"', "access: [${3:public}]", "situation: [${4:routine}]"],
  },
  {
    list: "lines",
    name: "thought",
    detail: "A thought",
    keys: ["id: ${1:id}", 'text: "$2"', "trigger: ${3:time_idle}", "character: $4"],
  },
  {
    list: "promises",
    name: "promise",
    detail: "A promise that a line never plays too early",
    keys: ["id: ${1:id}", "never: ${2:line}", "before: {played: [${3:other_line}]}"],
  },
];

export function offerSnippets(projects: Projects): vscode.Disposable {
  const provider: vscode.CompletionItemProvider = {
    provideCompletionItems: (document, position) => (projects.holds(document) ? snippetsAt(document, position) : []),
  };
  // A space opens the server's list, which then takes in only the providers that a space also opens.
  return vscode.languages.registerCompletionItemProvider("yaml", provider, " ");
}

function snippetsAt(document: vscode.TextDocument, position: vscode.Position): vscode.CompletionItem[] {
  const lead = /^( *(?:- +)?)\w*\s*$/.exec(document.lineAt(position).text)?.[1];
  const list = listAround(document, position.line);
  // Deeper than an item's own keys is a nested value, such as a text of several rows.
  if (lead === undefined || !list || lead.length > list.indent.length + 2 || position.character < lead.length) {
    return [];
  }
  const hasCharacter = /^character:/m.test(document.getText());
  return SNIPPETS.filter((each) => each.list === list.key).map(({ name, detail, keys }) => {
    const item = new vscode.CompletionItem({ label: name, description: detail }, vscode.CompletionItemKind.Snippet);
    const needed = keys.filter((key) => !(hasCharacter && key.startsWith("character:")));
    item.insertText = new vscode.SnippetString(`${list.indent}- ${needed.join(`\n${list.indent}  `)}`);
    item.keepWhitespace = true;
    item.sortText = `~${name}`;
    item.additionalTextEdits = [vscode.TextEdit.delete(new vscode.Range(position.line, 0, position.line, lead.length))];
    return item;
  });
}

/** Return the top-level key above a row, and the indent of its first item. */
function listAround(document: vscode.TextDocument, row: number): { key: string; indent: string } | undefined {
  let indent = "  ";
  for (let above = row - 1; above >= 0; above -= 1) {
    const { text } = document.lineAt(above);
    const key = /^(\w+):/.exec(text)?.[1];
    if (key) {
      return { key, indent };
    }
    indent = /^( *)- /.exec(text)?.[1] ?? indent;
  }
  return undefined;
}
