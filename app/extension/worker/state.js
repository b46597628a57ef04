// Chrome ends the worker whenever it is idle, so it keeps nothing in variables.

/** @type {State} */
const AT_FIRST = {
  link: null,
  contact: "answering",
  paused: [],
  awaited: {},
  queue: [],
  dropped: 0,
  doubts: {},
  last: null,
};

/** @returns {Promise<State>} */
export async function load() {
  const { state } = await chrome.storage.local.get("state");
  return { ...structuredClone(AT_FIRST), .../** @type {Partial<State>} */ (state) };
}

/**
 * Changes are made one at a time, so `change` must not call this again.
 * @param {(state: State) => unknown} change
 * @returns {Promise<State>}
 */
export async function update(change) {
  return await navigator.locks.request("state", async () => {
    const state = await load();
    await change(state);
    await chrome.storage.local.set({ state });
    return state;
  });
}

/**
 * Titles are words of a chat, so these notes are held in memory, until the browser closes.
 * @param {string} key
 * @returns {Promise<{title?: string, lastMessage?: string, isTemporary?: boolean}>}
 */
export async function notesOn(key) {
  return (await chrome.storage.session.get(key))[key] ?? {};
}

/** @param {string} key @param {Awaited<ReturnType<typeof notesOn>>} notes */
export const note = (key, notes) => chrome.storage.session.set({ [key]: notes });
