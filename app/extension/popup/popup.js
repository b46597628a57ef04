// Shows the stored state. Every change goes through the worker.

import { keyOf, locate, SITES } from "../sites/index.js";
import { brokenSites } from "../worker/health.js";
import { load, notesOn } from "../worker/state.js";
import { chats, summarise } from "../worker/summary.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {Command} command @returns {Promise<string>} */
const ask = (command) => chrome.runtime.sendMessage(command);

const code = /** @type {HTMLInputElement} */ (part("code"));
const here = await currentTab();
let isPairingAgain = false;

async function currentTab() {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  const place = tab?.url ? locate(tab.url) : null; // only the three sites' addresses can be seen
  if (!place || tab.id === undefined) return null;
  const isMarked = await chrome.tabs.sendMessage(tab.id, "is it temporary?").catch(() => false);
  return { ...place, isTemporary: place.isTemporary || Boolean(isMarked) };
}

async function show() {
  const state = await load();
  const { tone, headline, detail } = summarise(state);
  const isPaired = state.link !== null && state.contact !== "revoked";
  part("summary").dataset.tone = tone;
  part("headline").textContent = headline;
  part("detail").textContent = detail;
  part("profile").textContent =
    isPaired && state.link?.profile !== "default" ? `Profile: ${state.link?.profile}` : "";
  part("pairing").hidden = isPaired && !isPairingAgain;
  part("paired").hidden = !part("pairing").hidden;
  part("pair-again").hidden = !isPaired;
  part("pair-again").textContent = isPairingAgain ? "Cancel" : "Pair again";
  part("dropped").hidden = !state.dropped;
  part("dropped-words").textContent =
    `${chats(state.dropped)} could not be delivered. Opening a chat sends it again.`;
  await showLastCapture(state.last);
  await showSwitches(state);
  document.body.hidden = false;
}

/** @param {State["last"]} last */
async function showLastCapture(last) {
  const site = last && SITES[last.chat.site].label;
  const title = last && (await notesOn(keyOf(last.chat))).title;
  part("last-title").textContent = last ? title || `A chat with ${site}` : "Nothing yet";
  part("last-detail").textContent = last ? `${site} · ${ago(last.at)}` : "Open a chat on one of these sites.";
}

/** @param {State} state */
async function showSwitches(state) {
  if (here?.isTemporary || here?.chat) {
    const key = here.chat ? keyOf(here.chat) : "";
    const isTemporary = here.isTemporary || Boolean((await notesOn(key)).isTemporary);
    const fixed = isTemporary
      ? "Temporary, so it is left out"
      : state.paused.includes(here.site.name) && `${here.site.label} is paused`;
    const isOn = !fixed && !state.paused.includes(key);
    showSwitch("This chat", key, { isOn, isFixed: Boolean(fixed), remark: fixed || (isOn ? "" : "Paused") });
  }
  for (const site of Object.values(SITES)) {
    const isOn = !state.paused.includes(site.name);
    const isBroken = brokenSites(state).includes(site);
    showSwitch(site.label, site.name, {
      isOn,
      isBroken,
      remark: isBroken ? "Stopped working" : isOn ? "" : "Paused",
    });
  }
}

/**
 * A line is made once and then kept, so that the keyboard keeps its place.
 * @param {string} name @param {string} key
 * @param {{isOn: boolean, remark: string, isFixed?: boolean, isBroken?: boolean}} look
 */
function showSwitch(name, key, { isOn, remark, isFixed = false, isBroken = false }) {
  const id = `switch/${key}`;
  if (!part(id)) {
    const { content } = /** @type {HTMLTemplateElement} */ (part("switch"));
    part("switches").append(Object.assign(content.children[0].cloneNode(true), { id }));
  }
  const [title, below] = part(id).children[0].children;
  const control = /** @type {HTMLInputElement} */ (part(id).children[1]);
  title.textContent = name;
  below.textContent = remark;
  below.classList.toggle("broken", isBroken);
  Object.assign(control, { checked: isOn, ariaChecked: String(isOn), ariaLabel: name, disabled: isFixed });
  control.onchange = () => ask({ command: "pause", key, isPaused: !control.checked });
}

/** @param {number} time */
function ago(time) {
  const minutes = Math.round((Date.now() - time) / 60_000);
  const words = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
  if (minutes < 1) return "just now";
  if (minutes < 60) return words.format(-minutes, "minute");
  if (minutes < 24 * 60) return words.format(-Math.round(minutes / 60), "hour");
  return words.format(-Math.round(minutes / (24 * 60)), "day");
}

part("pairing").addEventListener("submit", async (event) => {
  event.preventDefault();
  part("pair").toggleAttribute("disabled", true);
  const problem = await ask({ command: "pair", code: code.value });
  part("pair").toggleAttribute("disabled", false);
  part("problem").textContent = problem;
  if (problem) return code.select();
  code.value = "";
  isPairingAgain = false;
  await show();
});

part("pair-again").addEventListener("click", async () => {
  isPairingAgain = !isPairingAgain;
  await show();
  code.focus();
});

part("dismiss").addEventListener("click", () => ask({ command: "dismiss" }));
chrome.storage.onChanged.addListener(show);

await show();
code.focus();
ask({ command: "deliver" }); // which also finds out whether MindGraph answers
