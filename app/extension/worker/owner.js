// Calls MindGraph on loopback.

const PATIENCE_MS = 25_000; // Chrome ends a worker whose request goes unanswered for 30 seconds

export const VERSION = chrome.runtime.getManifest().version;

/**
 * Status 0 means that nothing answered, or something that is not MindGraph.
 * @param {{port: number, token: string}} link
 * @param {"pair" | "capture" | "report"} route
 * @param {BodyInit} body
 * @returns {Promise<{status: number, result?: any, error?: string}>}
 */
export async function callOwner(link, route, body) {
  try {
    const response = await fetch(`http://127.0.0.1:${link.port}/browser/${route}`, {
      method: "POST", // only a POST carries the Origin that the token is bound to
      headers: { Authorization: `Bearer ${link.token}` },
      body,
      credentials: "omit",
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const { result, error } = await response.json();
    const isOwner = response.ok ? typeof result === "object" && result : typeof error === "string";
    return isOwner ? { status: response.status, result, error } : { status: 0 };
  } catch {
    return { status: 0 };
  }
}
