import type { Answer } from "../protocol";

export const PAUSE_MS = 60;

/** Return why an answer cannot be trusted, or "" if it can. */
export function whyStale({ error, outOfDate }: Answer): string {
  return outOfDate ? "A file is half-typed. See Problems." : (error ?? "");
}
