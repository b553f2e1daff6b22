// The panel's fixed markup. Nothing that a writer typed goes into it.

import * as vscode from "vscode";

export function page(webview: vscode.Webview, built: vscode.Uri): string {
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(built, file)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>What Plays</title>
  <link rel="stylesheet" href="${address("panel.css")}">
</head>
<body>
  <header>
    <div role="tablist" aria-label="View">
      <button id="tab-odds" role="tab" aria-controls="odds" aria-selected="true">What plays</button>
      <button id="tab-playthrough" role="tab" aria-controls="playthrough" aria-selected="false">Playthrough</button>
    </div>
    <p id="unfinished" class="quiet" role="status"></p>
    <p id="stale" role="status" hidden></p>
  </header>

  <section id="odds" role="tabpanel" aria-labelledby="tab-odds">
    <h1 id="title">Starting…</h1>
    <p id="verdict" class="answer" role="status"></p>
    <div id="controls" hidden>
      <div class="fields">
        <label>Character <select id="character"></select></label>
        <label>Relationship <select id="relationship"></select></label>
        <label>Time <select id="phase"></select></label>
        <label>Place <select id="location"></select></label>
        <label>Mood <select id="mood"></select></label>
        <label>Profile <select id="profile"></select></label>
        <label>Speaker <select id="npc"></select></label>
        <label>Exchange <select id="exchange"></select></label>
        <label>In reply to <select id="option"></select></label>
      </div>
      <details>
        <summary id="topics-summary">Topics</summary>
        <div id="topics"></div>
      </details>
      <details>
        <summary id="facts-summary">Known facts</summary>
        <div id="facts"></div>
        <div class="actions">
          <label>Another fact <select id="new-fact"></select></label>
          <button id="add-fact" class="secondary">Add</button>
        </div>
      </details>
      <details hidden>
        <summary>Variables</summary>
        <div id="variables"></div>
      </details>
    </div>
    <div class="actions">
      <button id="make-play" hidden>Make this line play</button>
      <button id="reset" class="secondary" hidden>Back to the start</button>
    </div>
    <p id="odds-note" class="quiet" role="status"></p>
    <div id="results" class="answer" hidden>
      <ul id="warnings"></ul>
      <h2>Plays</h2>
      <ul id="plays" data-empty="Nothing plays in this state."></ul>
      <h2>Stopped</h2>
      <ul id="stopped" data-empty="No line is stopped."></ul>
      <p id="more" class="quiet"></p>
    </div>
  </section>

  <section id="playthrough" role="tabpanel" aria-labelledby="tab-playthrough" hidden>
    <div class="fields">
      <label>Character <select id="play-character"></select></label>
      <label>Profile <select id="play-profile"></select></label>
    </div>
    <div id="story" class="answer" role="group" tabindex="0" aria-label="Transcript">
      <div id="opening"></div>
      <ol id="transcript" data-empty="Choose a move to begin."></ol>
    </div>
    <p id="latest" class="unseen" role="status"></p>
    <div class="actions">
      <button id="undo" class="secondary">Undo</button>
      <button id="take-out" class="secondary">Take out step</button>
      <button id="start-again" class="secondary">Start again</button>
    </div>
    <p id="playthrough-note" role="status"></p>
    <div id="next">
      <div id="draws" class="answer"></div>
      <div id="moves" class="answer"></div>
      <h2>Journal</h2>
      <ul id="journal" class="answer" data-empty="Nothing is known yet."></ul>
    </div>
    <div class="actions">
      <label>Scenario's name <input id="scenario-name" placeholder="first-talk" spellcheck="false"></label>
      <button id="save" aria-label="Save as a scenario">Save</button>
    </div>
  </section>
  <script src="${address("panel.js")}"></script>
</body>
</html>`;
}
