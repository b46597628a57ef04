"""What to tell a person who names a file that holds no chats."""

from mindgraph.sources.files import SourceFile

NOTHING_KNOWN = (
    "no chats or notes of a known format: give an export of ChatGPT, Claude or Gemini, "
    "a folder of Claude Code, Codex, Cursor or Gemini CLI, Markdown notes, or MindGraph's JSON Lines"
)
WRONG_TAKEOUT = (
    "this Google Takeout holds no Gemini chats: export again with My Activity > Gemini Apps ticked, "
    "not the product named Gemini"
)
_OTHER_ARCHIVES = (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"BZh")


def advice_on_export(file: SourceFile) -> str:
    """For a part of an export. This also explains a folder or zip in which nothing else was found."""
    if file.has_keys("data_files"):
        return (
            "this is only the manifest of a Claude export: download the zips that it lists and import those"
        )
    if "Takeout" in file.path.parts or file.path.name.startswith(("gemini_gems", "gemini_scheduled")):
        return WRONG_TAKEOUT
    if "var jsonData" in file.head:
        return "this page only displays a ChatGPT export: import the whole zip, or its conversations.json"
    if file.has_keys("email_address") or file.has_keys("chatgpt_plus_user"):
        return "this holds account details and no chats: import the export's conversations"
    return ""


def advice_on_file(file: SourceFile) -> str:
    if not file.magic.strip():
        return "the file is empty"
    if "".join(file.head[:100].split()) == "[]":
        return "the file holds an empty list: the export has no conversations"
    if file.magic.startswith(_OTHER_ARCHIVES) or file.magic[257:262] == b"ustar":
        return "only zip archives are read: unpack this one and import the folder"
    if (file.has_keys("type") or file.has_keys("role")) and not file.lines:
        return (
            "these records are not JSON Lines: write one JSON object on each line, with no array around them"
        )
    if file.path.suffix.lower() == ".json" and file.is_text and file.head.lstrip()[:1] not in "[{":
        return "it does not start as JSON does: remove what stands before the first bracket"
    if file.path.suffix.lower() == ".txt":
        return "this text is no known transcript: if it is a note, give it the ending .md"
    return ""
