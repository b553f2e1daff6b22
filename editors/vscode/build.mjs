import { build } from "esbuild";

const common = { bundle: true, minify: true, target: "es2022", outdir: "dist", logLevel: "warning" };

await build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] });
await build({
  ...common,
  entryPoints: [
    { in: "src/webview/main.ts", out: "panel" },
    { in: "src/webview/style.css", out: "panel" },
  ],
});
