// Calls to the server. Addresses are relative, so a token in the page's path goes with them.

/** @typedef {Record<string, any>} Json */

/** @param {string} name @param {Json | Blob} request */
export async function post(name, request) {
  const body = request instanceof Blob ? request : JSON.stringify(request);
  const response = await fetch(`api/${name}`, { method: "POST", body }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** @param {string} name @param {Json | Blob} [request] @returns {Promise<Json>} */
export async function call(name, request = {}) {
  return (await post(name, request)).json();
}

/**
 * Each message is JSON and then, after a zero byte, any picture.
 * @param {string} name @param {(message: Json, picture: Blob) => void} receive
 */
export function openSocket(name, receive) {
  const socket = new WebSocket(new URL(`api/${name}`, location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    const bytes = new Uint8Array(data);
    const end = bytes.includes(0) ? bytes.indexOf(0) : bytes.length;
    receive(
      JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))),
      new Blob([bytes.subarray(end + 1)]),
    );
  };
  return socket;
}

/**
 * Returns a function that runs `work` soon, but never twice at once or more often than `pause`.
 * @param {() => Promise<unknown>} work @param {number} pause In milliseconds.
 */
export function coalesced(work, pause) {
  let running = false;
  let due = false;
  return async () => {
    due = true;
    if (running) return;
    running = true;
    try {
      while (due) {
        due = false;
        await work();
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    } finally {
      running = false;
    }
  };
}
