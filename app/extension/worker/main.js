// The service worker. Chrome wakes it for these events only if they are listened for at the top level.

import { pair } from "./pairing.js";
import { DELIVERY_ALARM, deliver, discard } from "./queue.js";
import { load, update } from "./state.js";
import { summarise } from "./summary.js";
import { enterOpenTabs } from "./tabs.js";
import { hear, look } from "./watching.js";

const BADGE_COLOURS = { good: "#45D6A8", quiet: "#A9B4C8", waiting: "#FFB23E", bad: "#FF7A66" };

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  // A page's script may only signal, and only about its own site.
  if (sender.origin === location.origin) obey(message).then(respond);
  else if (new URL(message.url).origin === sender.origin) hear(message).finally(respond);
  return true;
});

chrome.alarms.onAlarm.addListener(async ({ name }) => {
  if (name !== DELIVERY_ALARM) await look(name, { isDue: true });
  await deliver();
});

chrome.storage.local.onChanged.addListener(showBadge);
chrome.runtime.onStartup.addListener(resume);
chrome.runtime.onInstalled.addListener(() => Promise.all([enterOpenTabs(), resume()]));

/** @param {Command} message @returns {Promise<string>} what went wrong, or nothing */
async function obey(message) {
  if (message.command === "pair") {
    const problem = await pair(message.code);
    if (problem) return problem;
  } else if (message.command === "pause") {
    await update(async (state) => {
      state.paused = state.paused.filter((key) => key !== message.key);
      if (!message.isPaused) return;
      state.paused.push(message.key);
      await discard(state, message.key);
    });
  } else if (message.command === "dismiss") {
    await update((state) => (state.dropped = 0));
  }
  await deliver();
  return "";
}

/** Neither the badge nor the alarms are sure to outlast the browser. */
async function resume() {
  await showBadge();
  await deliver();
}

async function showBadge() {
  await navigator.locks.request("badge", async () => {
    const { tone, badge, headline } = summarise(await load());
    await chrome.action.setBadgeBackgroundColor({ color: BADGE_COLOURS[tone] });
    await chrome.action.setBadgeText({ text: badge });
    await chrome.action.setTitle({ title: `MindGraph: ${headline}` });
  });
}
