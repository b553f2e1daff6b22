// The webview's entry: two tabs, and the notice that an answer is out of date.

import type { Tab, ToWebview } from "../messages";
import { byId, setText } from "./dom";
import { send } from "./host";
import { drawOdds, listenToOdds } from "./odds";
import { drawPlaythrough, listenToPlaythrough } from "./playthrough";

const TABS: Tab[] = ["odds", "playthrough"];
const notices = { odds: "", playthrough: "" };
let open: Tab = "odds";

function drawTabs(): void {
  for (const tab of TABS) {
    byId(tab).hidden = tab !== open;
    byId(tab).classList.toggle("stale", notices[tab] !== "");
    byId(`tab-${tab}`).setAttribute("aria-selected", String(tab === open));
  }
  byId("stale").hidden = notices[open] === "";
  setText("stale", notices[open]);
}

function openTab(tab: Tab): void {
  open = tab;
  drawTabs();
  byId(`tab-${tab}`).focus();
  send({ type: "tab", tab });
}

for (const tab of TABS) {
  byId(`tab-${tab}`).addEventListener("click", () => openTab(tab));
  byId(`tab-${tab}`).addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft" || key === "ArrowRight") {
      openTab(tab === "odds" ? "playthrough" : "odds");
    }
  });
}

window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  if (data.type === "open") {
    openTab(data.tab);
    return;
  }
  notices[data.type] = data.stale && data.answer ? `Out of date. ${data.stale}` : data.stale;
  if (data.type === "odds") {
    drawOdds(data);
  } else {
    drawPlaythrough(data);
  }
  drawTabs();
});

listenToOdds();
listenToPlaythrough();
send({ type: "ready" });
