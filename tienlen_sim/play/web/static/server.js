// Talking to the server.

const REFUSED = 4000;
// In milliseconds. A phone that has slept may hold a dead connection without knowing it.
const QUIET = 5000;
const ANSWER_WITHIN = 8000;
const ANSWER_ON_WAKING = 2000;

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
  /** @type {WebSocket | undefined} */
  let socket;
  let failures = 0;
  let ended = false;
  let timer = 0; // for the next ping, the deadline of its answer, or the next attempt

  /** @param {() => void} action @param {number} delay */
  function next(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function open() {
    clearTimeout(timer);
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/rooms/${room}`);
    // Once it is open, the first message may have to wait for the server to compile.
    next(() => lose("reconnecting"), ANSWER_WITHIN);
    socket.onopen = () => next(() => lose("reconnecting"), 20 * ANSWER_WITHIN);
    socket.onclose = (event) => lose(event.code === REFUSED ? event.reason : "reconnecting");
    socket.onmessage = (event) => {
      failures = 0;
      next(() => ping(ANSWER_WITHIN), QUIET);
      const message = JSON.parse(event.data);
      if (message.type !== "pong") onMessage(message);
    };
  }

  /** @param {number} patience */
  function ping(patience) {
    send({ type: "ping" });
    next(() => lose("reconnecting"), patience);
  }

  /** @param {string} code */
  function lose(code) {
    clearTimeout(timer);
    if (socket) socket.onopen = socket.onclose = socket.onmessage = null;
    socket?.close();
    socket = undefined;
    ended = !onLost(code);
    if (!ended) next(open, Math.min(300 * 2 ** failures++, 4000));
  }

  function wake() {
    if (ended || document.hidden) return;
    if (socket) ping(ANSWER_ON_WAKING);
    else open();
  }

  /** @type {Send} */
  function send(request) {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  }

  open();
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  return send;
}
