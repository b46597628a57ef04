// Decides when a chat is read, and waits until its reply is complete.

import { SiteError } from "../sites/failure.js";
import { keyOf, locate, SITES } from "../sites/index.js";
import { doubt, markBroken, markWorking } from "./health.js";
import { deliver, discard, enqueue, mayCapture } from "./queue.js";
import { load, note, notesOn, update } from "./state.js";
import { openPage } from "./tabs.js";

// Between looks at one chat. The end of a reply's stream cuts a wait short.
const WAIT_MINUTES = [0.5, 0.5, 1, 2, 4, 8, 15, 30];
const LOOKS_FOR_A_CHANGE = 3;
const LONGEST_REPLY_MS = 60 * 60 * 1000; // an older one that looks unfinished will stay so
const MOST_AWAITED = 50;
const MOST_LOOKS_AT_ONCE = 4;

/** @param {Signal} signal */
export async function hear({ event, url, isMarkedTemporary }) {
  const place = locate(url);
  const { link, paused } = await load();
  if (!place || !link || paused.includes(place.site.name)) return;
  const { site, chat } = place;
  const isTemporary = place.isTemporary || isMarkedTemporary;
  if (chat && isTemporary) await shun(chat);
  if (chat && !isTemporary) await expect(chat, event !== "opened");
  if (event === "asked") return;
  if (event === "replied" && !chat && !isTemporary && !place.isStart) {
    // The site may have moved its chats to other addresses.
    await update((state) => doubt(state, site.name, "reading", String(Date.now())));
  }
  // The reply may belong to a chat that the person has left. A chat with no alarm had no tab to be read in.
  const alarms = (await chrome.alarms.getAll()).map((alarm) => alarm.name);
  const keys = latestFirst(await load())
    .filter((one) => one.chat.site === site.name)
    .map((one) => keyOf(one.chat))
    .filter((key) => event === "replied" || (chat && key === keyOf(chat)) || !alarms.includes(key));
  for (const key of keys.slice(0, MOST_LOOKS_AT_ONCE)) await look(key, { isDue: false });
  await deliver();
}

/**
 * Reads an awaited chat, and queues it if it is ready. Only a look that `isDue` uses up a try.
 * @param {string} key @param {{isDue: boolean}} options
 */
export async function look(key, { isDue }) {
  await navigator.locks.request(`look/${key}`, async () => {
    const state = await load();
    const awaited = state.awaited[key];
    if (!awaited) return;
    if (!mayCapture(state, awaited.chat)) return await release(awaited);
    const page = await openPage(SITES[awaited.chat.site]);
    if (!page) return; // it waits for the site to be opened again
    const isLastTry = awaited.tries >= WAIT_MINUTES.length - 1;
    const isSettled = await read(page, awaited, isLastTry).catch((error) => fail(error, awaited, isLastTry));
    if (isSettled || isLastTry) return await release(awaited);
    await update(async (latest) => {
      const waiting = latest.awaited[key];
      if (waiting && isDue) waiting.tries++;
      if (waiting) await chrome.alarms.create(key, { delayInMinutes: WAIT_MINUTES[waiting.tries] });
    });
  });
}

/**
 * @param {Page} page @param {AwaitedChat} awaited @param {boolean} isLastTry
 * @returns {Promise<boolean>} whether there is nothing more to wait for
 */
async function read(page, { chat, tries, isActive }, isLastTry) {
  const { record, title, isTemporary, last } = await SITES[chat.site].read(page, chat);
  await update((state) => markWorking(state, chat.site, "reading"));
  if (isTemporary) {
    await shun(chat);
    return true;
  }
  if (!last.isFinishedReply && Date.now() - last.at < LONGEST_REPLY_MS && !isLastTry) return false;
  const before = await notesOn(keyOf(chat));
  if (before.isTemporary) return true; // its page has said so meanwhile
  await enqueue(chat, record);
  await note(keyOf(chat), { title, lastMessage: last.id });
  // A site may not list a turn until some time after it was sent.
  return !isActive || last.id !== before.lastMessage || tries >= LOOKS_FOR_A_CHANGE;
}

/**
 * @param {unknown} error @param {AwaitedChat} awaited @param {boolean} isLastTry
 * @returns {Promise<boolean>} whether to give up
 */
async function fail(error, { chat, tries, isActive }, isLastTry) {
  // Any other error is a reader's stumble over a shape that it did not expect.
  const kind = error instanceof SiteError ? error.kind : "changed";
  await update((state) => {
    if (kind === "changed") markBroken(state, chat.site, "reading");
    else if (kind === "refused" && isActive) doubt(state, chat.site, "reading", `${chat.id}/${tries}`);
    else if (kind === "refused" || (isLastTry && navigator.onLine))
      doubt(state, chat.site, "reading", chat.id);
  });
  return kind === "changed" || (kind === "refused" && tries >= LOOKS_FOR_A_CHANGE);
}

/**
 * Noted before anything is read, so that the alarm takes over if the worker ends.
 * @param {Chat} chat @param {boolean} isActive
 */
async function expect(chat, isActive) {
  const key = keyOf(chat);
  if ((await notesOn(key)).isTemporary) await note(key, {});
  await update(async (state) => {
    if (!mayCapture(state, chat)) return;
    const before = state.awaited[key];
    const since = Math.max(Date.now(), (before?.since ?? 0) + 1);
    state.awaited[key] = { chat, tries: 0, isActive: isActive || Boolean(before?.isActive), since };
    for (const oldest of latestFirst(state).slice(MOST_AWAITED)) delete state.awaited[keyOf(oldest.chat)];
    await chrome.alarms.create(key, { delayInMinutes: WAIT_MINUTES[0] });
  });
}

/** @param {AwaitedChat} awaited */
async function release({ chat, since }) {
  await update(async (state) => {
    if (state.awaited[keyOf(chat)]?.since !== since) return; // it has been expected anew
    delete state.awaited[keyOf(chat)];
    await chrome.alarms.clear(keyOf(chat));
  });
}

/** @param {State} state */
const latestFirst = (state) => Object.values(state.awaited).sort((a, b) => b.since - a.since);

/** @param {Chat} chat a temporary one */
async function shun(chat) {
  await note(keyOf(chat), { isTemporary: true });
  await update(async (state) => {
    delete state.awaited[keyOf(chat)];
    await discard(state, keyOf(chat));
  });
}
