import { expectShape } from "./failure.js";

const WHOLE_TREE = "tree=True&rendering_mode=messages&render_all_tools=true";

/** @type {Site} */
export const claude = {
  name: "claude",
  label: "Claude",
  origin: "https://claude.ai",
  chatPath: /^\/chat\/(?<id>[\w-]+)\/?$/,
  startPath: /^\/(new|project\/[^/]+)?\/?$/,
  temporaryParameter: "incognito",

  async read(page, chat) {
    const path = `/api/organizations/${await organisation(page)}/chat_conversations/${chat.id}`;
    const record = await page.json(`${path}?${WHOLE_TREE}`);
    expectShape(Array.isArray(record?.chat_messages));
    /** @type {any[]} */
    const messages = record.chat_messages;
    const last = messages.find((one) => one?.uuid === record.current_leaf_message_uuid) ?? messages.at(-1);
    const hasStopped = last?.stop_reason || last?.content?.at?.(-1)?.stop_timestamp;
    return {
      record,
      title: record.name ?? "",
      isTemporary: Boolean(record.is_temporary),
      last: {
        id: last?.uuid,
        at: Date.parse(last?.created_at ?? record.created_at),
        isFinishedReply: last?.sender === "assistant" && Boolean(hasStopped),
      },
    };
  },
};

/** @param {Page} page */
async function organisation(page) {
  const id = (await page.cookie("lastActiveOrg")) ?? (await page.json("/api/organizations"))?.[0]?.uuid;
  expectShape(id);
  return encodeURIComponent(id);
}
