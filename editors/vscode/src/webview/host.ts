import type { FromWebview } from "../messages";

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

const host = acquireVsCodeApi();

export function send(message: FromWebview): void {
  host.postMessage(message);
}
