// Submits scores, and shows the ten best. `?server=HOST:PORT` names another server.

import { Reply, Request, WireError } from "./generated/scores.js";

const form = document.querySelector("form")!;
const button = document.querySelector("button")!;
const status = document.querySelector("p")!;
const board = document.querySelector("ol")!;

const socket = new WebSocket(`ws://${new URLSearchParams(location.search).get("server") ?? "127.0.0.1:7001"}`);
socket.binaryType = "arraybuffer";

function send(request: Request): void {
  socket.send(Request.toBytes(request));
}

function show(reply: Reply): void {
  switch (reply.kind) {
    case "Ranked":
      status.textContent = reply.rank === undefined ? "You are not on the board." : `Your rank is ${reply.rank}.`;
      send({ kind: "Top", count: 10 });
      break;
    case "Board":
      board.replaceChildren();
      for (const { name, score } of reply.entries) {
        board.appendChild(document.createElement("li")).textContent = `${name}: ${score}`;
      }
      break;
  }
}

socket.onopen = () => {
  status.textContent = "Connected.";
  button.disabled = false;
  send({ kind: "Top", count: 10 });
};
// The server sends each packet as one message, so no `Deframer` is needed.
socket.onmessage = (event: MessageEvent<ArrayBuffer>) => show(Reply.decode(new Uint8Array(event.data)));
socket.onclose = () => {
  status.textContent = "There is no connection. Start the server, and reload this page.";
  button.disabled = true;
};

form.onsubmit = (event) => {
  event.preventDefault();
  const fields = new FormData(form);
  try {
    send({ kind: "Submit", value: { name: String(fields.get("player")), score: Number(fields.get("score")) } });
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    status.textContent = error.message;
  }
};
