import { expectShape, SiteError } from "./failure.js";

const MOST_PAGES = 20;

/** @type {Site} */
export const chatgpt = {
  name: "chatgpt",
  label: "ChatGPT",
  origin: "https://chatgpt.com",
  chatPath: /^(?:\/g\/[^/]+)?\/c\/(?<id>[\w-]+)\/?$/,
  // A new chat passes through an address such as /c/WEB:… before the server has named it.
  startPath: /^\/(g\/[^/]+(\/project)?\/?)?$|\/c\/[^/]+(:|%3A)/,
  temporaryParameter: "temporary-chat",

  async read(page, chat) {
    const init = { headers: await credentials(page) };
    const record = await tree(page, chat, init).catch(() => list(page, chat, init));
    const last = record.mapping ? record.mapping[record.current_node]?.message : record.messages.at(-1);
    // Reasoning and tool calls are finished messages too, which do not end the turn.
    const isFinishedReply =
      last?.author?.role === "assistant" &&
      last.status !== "in_progress" &&
      (last.end_turn !== false || Boolean(last.metadata?.finish_details && last.recipient === "all"));
    return {
      record,
      title: record.title ?? "",
      isTemporary: Boolean(record.is_temporary_chat),
      last: { id: last?.id, at: 1000 * (last?.create_time ?? record.update_time), isFinishedReply },
    };
  },
};

/** @param {Page} page @returns {Promise<Record<string, string>>} */
async function credentials(page) {
  const session = await page.json("/api/auth/session");
  if (!session?.accessToken) throw new SiteError("refused");
  const workspace = await page.cookie("_account");
  return {
    Authorization: `Bearer ${session.accessToken}`,
    ...(workspace && workspace !== "personal" && { "ChatGPT-Account-Id": workspace }),
  };
}

/**
 * The whole chat in one request, as an export has it.
 * @param {Page} page @param {Chat} chat @param {RequestInit} init
 */
async function tree(page, chat, init) {
  const record = await page.json(`/backend-api/conversation/${chat.id}`, init);
  expectShape(record?.mapping);
  return record;
}

/**
 * The visible branch, a page at a time from its end. The site throttles the tree much sooner than this.
 * @param {Page} page @param {Chat} chat @param {RequestInit} init
 */
async function list(page, chat, init) {
  const path = `/backend-api/conversations/${chat.id}`;
  const record = await page.json(`${path}?num_turns=100`, init);
  expectShape(Array.isArray(record?.messages));
  for (let pages = 1; record.page_info?.has_previous_page && pages < MOST_PAGES; pages++) {
    const before = encodeURIComponent(record.page_info.start_cursor);
    const earlier = await page.json(`${path}/messages?before=${before}&num_turns=100`, init);
    expectShape(Array.isArray(earlier?.messages));
    record.messages = [...earlier.messages, ...record.messages];
    record.page_info = earlier.page_info;
  }
  return record;
}
