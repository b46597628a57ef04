import { expectShape, SiteError } from "./failure.js";

const LIST_TURNS = "hNvQHb";
const TURNS_AT_ONCE = 100;
const MOST_PAGES = 20;
const STILL_WRITING = 1;

/** @type {Site} */
export const gemini = {
  name: "gemini",
  label: "Gemini",
  origin: "https://gemini.google.com",
  chatPath: /^(?<account>\/u\/\d+)?\/(?:app|gem\/[^/]+)\/(?<id>[0-9a-f]{8,})\/?$/,
  startPath: /^(\/u\/\d+)?(\/app|\/gem\/[^/]+)?\/?$/,

  async read(page, chat) {
    const html = await page.text(`${chat.account}/app`);
    /** @type {{turns: any[], cursor: string | null}} */
    const record = { turns: [], cursor: null };
    for (let pages = 0; pages === 0 || (record.cursor && pages < MOST_PAGES); pages++) {
      const [turns, cursor] = await listTurns(page, chat, html, record.cursor);
      if (!turns && pages === 0) throw new SiteError("refused");
      expectShape(Array.isArray(turns ?? []));
      record.turns.push(...(turns ?? []));
      record.cursor = typeof cursor === "string" ? cursor : null;
    }
    const [newest] = record.turns;
    const reply = newest?.[3]?.[0]?.[0];
    return {
      record,
      title: String(record.turns.at(-1)?.[2]?.[0]?.[0] ?? "").slice(0, 80),
      isTemporary: false, // only the page says
      last: {
        id: `${newest?.[0]?.[1]}/${reply?.[0]}`,
        at: 1000 * newest?.[4]?.[0],
        isFinishedReply: Boolean(reply) && reply[8]?.[0] !== STILL_WRITING,
      },
    };
  },
};

/**
 * One page of turns, the newest first, and the cursor of the next.
 * @param {Page} page @param {Chat} chat @param {string} html @param {string | null} cursor
 * @returns {Promise<any[]>}
 */
async function listTurns(page, chat, html, cursor) {
  /** @param {string} name */
  const setting = (name) => html.match(new RegExp(`"${name}":"([^"]*)"`))?.[1] ?? "";
  const query = new URLSearchParams({
    rpcids: LIST_TURNS,
    bl: setting("cfb2h"),
    "f.sid": setting("FdrFJe"),
    rt: "c",
  });
  const call = JSON.stringify([`c_${chat.id}`, TURNS_AT_ONCE, cursor, 1, [0], [4], null, 1]);
  const form = { "f.req": JSON.stringify([[[LIST_TURNS, call, null, "generic"]]]), at: setting("SNlM0e") };
  const answer = await page.text(`${chat.account}/_/BardChatUi/data/batchexecute?${query}`, {
    method: "POST",
    headers: { "Content-Type": "application/x-www-form-urlencoded;charset=utf-8", "X-Same-Domain": "1" },
    body: String(new URLSearchParams(form)),
  });
  // Each frame is a line of JSON, and a result is JSON again, in a string.
  const frames = answer.split("\n").filter((line) => line.startsWith("[[") && line.includes(LIST_TURNS));
  const result = frames.flatMap((line) => JSON.parse(line)).find((part) => part[1] === LIST_TURNS);
  expectShape(result);
  return JSON.parse(result[2] ?? "[]");
}
