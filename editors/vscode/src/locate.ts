// Finding the sr program. Nothing here runs it.

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

const WINDOWS = process.platform === "win32";
const PROGRAMS = WINDOWS ? "Scripts" : "bin";
const ENVIRONMENTS = [".venv", "venv", "env"];
// The long name comes first because other programs are also called sr.
const NAMES = ["settled-reach", "sr"];
const INSTALL = WINDOWS
  ? 'py -m venv .venv, then .venv\\Scripts\\pip install "CLONE[all]"'
  : 'python3 -m venv .venv && .venv/bin/pip install "CLONE[all]"';

/** Return the program's full path, or throw an error that says where it was looked for and what to type. */
export function locate(setting: string, folders: string[]): string {
  if (setting) {
    return fromSetting(setting, folders);
  }
  const environments = folders.flatMap((folder) => ENVIRONMENTS.map((name) => path.join(folder, name)));
  const active = [process.env.VIRTUAL_ENV, process.env.CONDA_PREFIX].flatMap((each) => (each ? [each] : []));
  const places = [...environments, ...active].map((each) => path.join(each, PROGRAMS));
  const found = [...within(places, NAMES), ...within(onPath(), NAMES)].find(isProgram);
  if (found) {
    return found;
  }
  throw new Error(
    `sr was not found. The setting sr.path is empty, and it is not in ${places.join(", ")} or on PATH. ` +
      `To install it, type this in the project's folder, where CLONE is your copy of sr's repository: ${INSTALL}. ` +
      `If it is installed, set sr.path to what "${WINDOWS ? "where.exe" : "which"} sr" prints.`,
  );
}

/** A wrong setting is an error: to fall back on another sr would hide it. */
function fromSetting(setting: string, folders: string[]): string {
  const given = setting.replace(/^~(?=[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  const isName = path.basename(given) === given;
  const files = within(isName ? onPath() : folders, [given]);
  const found = files.find(isProgram);
  if (found) {
    return found;
  }
  throw new Error(
    `sr was not found. The setting sr.path is "${setting}", but there is no such program ` +
      `${isName ? "on PATH" : `at ${files.join(" or ")}`}. ` +
      `Set it to what "${WINDOWS ? "where.exe" : "which"} sr" prints, or empty it to have sr looked for.`,
  );
}

function onPath(): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).map((each) => each.replace(/^"(.*)"$/, "$1"));
  return folders.filter((each) => path.isAbsolute(each));
}

function within(folders: string[], names: string[]): string[] {
  const files = names.map((name) => (WINDOWS && !/\.exe$/i.test(name) ? `${name}.exe` : name));
  return [...new Set(files.flatMap((file) => folders.map((folder) => path.resolve(folder, file))))];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
