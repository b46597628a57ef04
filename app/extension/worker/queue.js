// Sealed chats wait here until the owner has answered for them.

import { keyOf } from "../sites/index.js";
import { fromBase64, seal } from "./envelope.js";
import { brokenSites, doubt, markBroken, markWorking } from "./health.js";
import { callOwner, VERSION } from "./owner.js";
import { load, update } from "./state.js";

export const DELIVERY_ALARM = "deliver";

const RETRY_MINUTES = 0.5;
const MOST_CHATS = 500;
const MOST_CHARACTERS = 8_000_000; // Chrome gives an extension 10 MB
const LARGEST_CHAT = 5_500_000; // in base64, just under the 4 MB that the owner takes
const UNUSABLE = [400, 413];

/**
 * A chat's newest state takes the place of any other. When the queue is full, the oldest chats give way.
 * @param {Chat} chat @param {object} record
 */
export async function enqueue(chat, record) {
  await update(async (state) => {
    if (!mayCapture(state, chat) || !state.link) return;
    const content = { site: chat.site, chat: chat.id, seen_at: new Date().toISOString(), record };
    const envelope = await seal(content, state.link.key);
    if (envelope.length > LARGEST_CHAT) {
      state.dropped++;
      return;
    }
    const entry = { chat, stamp: crypto.randomUUID(), size: envelope.length };
    state.queue = [...state.queue.filter((other) => keyOf(other.chat) !== keyOf(chat)), entry];
    while (state.queue.length > MOST_CHATS || sizeOf(state.queue) > MOST_CHARACTERS) {
      await discard(state, keyOf(state.queue[0].chat));
      state.dropped++;
    }
    await retryLater();
    await chrome.storage.local.set({ [slotOf(keyOf(chat))]: envelope, state }); // together, in case the worker ends
  });
}

/** @param {State} state @param {Chat} chat */
export function mayCapture(state, chat) {
  const isPaused = state.paused.includes(chat.site) || state.paused.includes(keyOf(chat));
  return state.link !== null && state.contact !== "revoked" && !isPaused;
}

/** @param {State} state @param {string} key of a chat */
export async function discard(state, key) {
  state.queue = state.queue.filter((entry) => keyOf(entry.chat) !== key);
  await chrome.storage.local.remove(slotOf(key));
}

/** Sends what is waiting, the oldest first, and then tells the owner which sites cannot be read. */
export async function deliver() {
  await navigator.locks.request("delivery", async () => {
    const { link, queue } = await load();
    if (!link) return;
    // One that the owner fails on does not hold up the rest.
    for (const entry of queue) {
      const status = await send(link, entry);
      if (status === 0 || status === 401) break;
    }
    const broken = brokenSites(await load()).map((site) => site.name);
    const { status, result } = await callOwner(link, "report", JSON.stringify({ version: VERSION, broken }));
    await update(async (state) => {
      if (state.link?.token !== link.token) return;
      if (result) state.contact = result.paused ? "paused" : "answering";
      else if (status === 401) state.contact = "revoked";
      else if (state.contact !== "revoked") state.contact = "silent";
      const hasNews = state.queue.length > 0 || (!result && broken.length > 0);
      await (hasNews && state.contact !== "revoked" ? retryLater() : chrome.alarms.clear(DELIVERY_ALARM));
    });
  });
}

/** @param {Link} link @param {Queued} entry */
async function send(link, { chat, stamp }) {
  const key = keyOf(chat);
  const envelope = (await chrome.storage.local.get(slotOf(key)))[slotOf(key)];
  const { status, result } =
    typeof envelope === "string" ? await callOwner(link, "capture", fromBase64(envelope)) : { status: 200 };
  if (status !== 200 && !UNUSABLE.includes(status)) return status;
  await update(async (state) => {
    if (state.queue.some((entry) => entry.stamp === stamp)) await discard(state, key);
    if (status !== 200) state.dropped++;
    const outcome = result?.outcome;
    if (outcome === "stored" || outcome === "one-sided") state.last = { chat, at: Date.now() };
    if (outcome === "stored") markWorking(state, chat.site, "parsing");
    if (outcome === "one-sided") doubt(state, chat.site, "parsing", chat.id);
    if (outcome === "unreadable") markBroken(state, chat.site, "parsing");
  });
  return status;
}

const retryLater = () => chrome.alarms.create(DELIVERY_ALARM, { periodInMinutes: RETRY_MINUTES });

/** @param {string} key of a chat */
const slotOf = (key) => `envelope/${key}`;

/** @param {Queued[]} queue */
const sizeOf = (queue) => queue.reduce((sum, entry) => sum + entry.size, 0);
