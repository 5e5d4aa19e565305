// Talking to the server.

const REFUSED = 4000;
const ANSWER_WITHIN = 8000; // ms

/**
 * Throws an error whose message is a refusal's code.
 * @template Answer
 * @param {string} path @param {object} [body]
 * @returns {Promise<Answer>}
 */
export async function ask(path, body) {
  const request = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (!response?.ok) throw new Error(answer?.code ?? "offline");
  return answer;
}

/**
 * Stay connected to a room. `onLost` gets a refusal's code, and returns whether to try again.
 * @param {string} room
 * @param {(message: Room | Reply) => void} onMessage
 * @param {(code: string) => boolean} onLost
 * @returns {Send}
 */
export function connect(room, onMessage, onLost) {
  /** @type {WebSocket} */
  let socket;
  let failures = 0;
  let watchdog = 0;

  function open() {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/rooms/${room}`);
    socket.onclose = (event) => lose(event.code === REFUSED ? event.reason : "reconnecting");
    socket.onmessage = (event) => {
      failures = 0;
      clearTimeout(watchdog);
      onMessage(JSON.parse(event.data));
    };
  }

  /** @param {string} code */
  function lose(code) {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    if (onLost(code)) setTimeout(open, Math.min(300 * 2 ** failures++, 4000));
  }

  open();
  return (request) => {
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(request));
    if (request.type === "move" || request.type === "check") {
      // A phone that has slept may hold a dead connection without knowing it.
      clearTimeout(watchdog);
      watchdog = setTimeout(lose, ANSWER_WITHIN, "reconnecting");
    }
  };
}
