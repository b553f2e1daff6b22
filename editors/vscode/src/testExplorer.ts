// Scenarios, promises and the story checks, in VS Code's Testing view.

import * as path from "node:path";
import * as vscode from "vscode";
import { toLocation } from "./places";
import { type Projects, projectUri } from "./projects";
import type { CheckFinding, Test } from "./protocol";
import { Refresher } from "./refresher";
import { messageOf, type Server } from "./server";

const GROUPS = { scenario: "Scenarios", promise: "Promises", check: "Checks" };
const PAUSE_MS = 700;

export class TestExplorer implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("sr", "sr");
  private readonly refresher = new Refresher(() => this.discover(), PAUSE_MS);
  private readonly requests = new WeakMap<vscode.TestItem, { uri: string; id: string }>();
  /** The text that each test last ran on. */
  private readonly revisions = new WeakMap<vscode.TestItem, string>();
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly projects: Projects,
  ) {
    this.controller.refreshHandler = () => this.discover();
    this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (ask, token) => this.run(ask, token), true);
    this.listeners = [server.onChange(() => this.refresher.request()), projects.onEdit(() => this.refresher.request())];
  }

  private async discover(): Promise<void> {
    const groups: vscode.TestItem[] = [];
    for (const root of this.projects.roots) {
      const answer = await this.server.ask("sr/tests", { uri: projectUri(root) }).catch(() => undefined);
      for (const [kind, label] of Object.entries(GROUPS)) {
        const id = `${kind} ${root}`;
        const group = this.controller.items.get(id) ?? this.controller.createTestItem(id, label);
        group.description = this.projects.roots.length > 1 ? path.basename(root) : undefined;
        if (answer && !answer.error) {
          const tests = answer.tests.filter((test) => test.kind === kind);
          // A half-typed file may hide its tests, so none is dropped until it is whole.
          const kept = new Map(answer.outOfDate ? group.children : []);
          tests.forEach((test) => kept.set(test.id, this.item(group, root, test)));
          group.children.replace([...kept.values()]);
          this.markOutdated(group, answer.revision);
        }
        groups.push(group);
      }
    }
    this.controller.items.replace(groups.filter((group) => group.children.size > 0));
  }

  /** The text is compared, since the editor saves before a run, and the news of that comes after the results. */
  private markOutdated(group: vscode.TestItem, revision: string): void {
    const items = listed(group.children);
    const outdated = items.filter((item) => (this.revisions.get(item) ?? revision) !== revision);
    if (outdated.length > 0) {
      const isAnyFresh = items.some((item) => this.revisions.get(item) === revision);
      this.controller.invalidateTestResults(isAnyFresh ? outdated : group);
    }
    for (const item of outdated) {
      this.revisions.delete(item);
      item.description = undefined;
    }
  }

  private item(group: vscode.TestItem, root: string, test: Test): vscode.TestItem {
    const { uri, range } = toLocation(test.place);
    let item = group.children.get(test.id);
    if (item?.uri?.toString() !== uri.toString()) {
      item = this.controller.createTestItem(test.id, test.name, uri);
    }
    item.label = test.name;
    item.range = range;
    this.requests.set(item, { uri: projectUri(root), id: test.id });
    return item;
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const leaves = (item: vscode.TestItem): vscode.TestItem[] => {
      if (request.exclude?.includes(item)) {
        return [];
      }
      return [item, ...listed(item.children).flatMap(leaves)].filter((each) => this.requests.has(each));
    };
    const items = (request.include ?? listed(this.controller.items)).flatMap(leaves);
    const run = this.controller.createTestRun(request);
    items.forEach((item) => run.enqueued(item));
    for (const item of items) {
      if (token.isCancellationRequested) {
        run.skipped(item);
      } else {
        await this.runOne(run, item, token);
      }
    }
    run.end();
    this.refresher.request(); // the text may have changed meanwhile
  }

  private async runOne(run: vscode.TestRun, item: vscode.TestItem, token: vscode.CancellationToken): Promise<void> {
    const params = this.requests.get(item);
    if (!params) {
      return;
    }
    run.started(item);
    const began = Date.now();
    try {
      const answer = await this.server.ask("sr/runTest", params, token);
      const names = answer.unfinished.map(({ name }) => name).join(", ");
      const unfinished = names && `Unfinished, and left out: ${names}`;
      const text = `${answer.error ?? answer.message}\n${unfinished}`.trim();
      const message = new vscode.TestMessage(text);
      item.description = unfinished || (answer.waits ? "Not decided, as the content has errors" : undefined);
      this.revisions.set(item, answer.revision);
      if (answer.place) {
        message.location = toLocation(answer.place);
      }
      // The output is a terminal, which needs carriage returns and must not obey a writer's control characters.
      const rows = `${item.label}: ${text}`.split(/\p{Cc}/u);
      run.appendOutput(`${rows.join("\r\n")}\r\n`, undefined, item);
      if (answer.error) {
        run.errored(item, message);
      } else if (answer.waits) {
        run.skipped(item);
      } else if (answer.passed) {
        run.passed(item, Date.now() - began);
      } else {
        run.failed(item, [...(answer.findings ?? []).map(findingMessage), message], Date.now() - began);
      }
    } catch (error) {
      if (token.isCancellationRequested) {
        run.skipped(item);
      } else {
        run.errored(item, new vscode.TestMessage(messageOf(error)));
      }
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.refresher, this.controller).dispose();
  }
}

function findingMessage(finding: CheckFinding): vscode.TestMessage {
  const about = `${finding.rule} (${finding.severity}), for the ${finding.characters.join(", ")}`;
  const message = new vscode.TestMessage(`${finding.message}\n${about}\n\n${finding.scenario ?? ""}`.trim());
  if (finding.place) {
    message.location = toLocation(finding.place);
  }
  return message;
}

function listed(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}
