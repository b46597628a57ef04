"""Which words can be a name, and which are everybody's."""

from functools import cache

from mindgraph.language.english import WORDS_ASSET
from mindgraph.model.places import asset

# What folders and chats are called the world over.
_GENERIC = """
admin advice analysis answer api app application archive assistance assistant backend backup base blog bot
bug build chat chatgpt claude cli client code codebase common config content conversation core course daily
dashboard data database db default demo desktop dev development doc document documentation dotfiles download
draft email engine error example experiment explanation file fix folder frontend game gemini general gpt
guide help home homepage homework idea inbox info infra issue job lab lib library life list main manager
message misc mobile model monorepo my new note notebook old option other overview package personal plan
planning platform playground portfolio private problem prod project prototype public question quick repo
report request research sample sandbox school scratch script sdk server service setup shared side site
source src stuff summary support system task team temp template test testing text thing tip tmp todo tool
tutorial ui untitled update util web webapp website week wiki work workspace year monday tuesday wednesday
thursday friday saturday sunday january february march april may june july august september october november
december english ai pdf csv json html url ok
"""
# A clone or a practice folder often bears one of these names. A chat that uses the word means the tool.
_TOOLS = """
android angular ansible arduino aws azure bash c# c++ cpp csharp css django docker excel fastapi figma flask
flutter git github gitlab go golang google graphql ios java javascript jupyter kafka kotlin kubernetes
laravel latex linux macos matlab mongodb mysql neovim nextjs nginx node nodejs notion numpy nvim obsidian
pandas php postgres postgresql powershell python pytorch rails react redis ruby rust scala spring sql sqlite
svelte swift tailwind tensorflow terraform typescript ubuntu unity vim vscode vue windows wordpress
"""
_GENERIC_WORDS, _TOOL_WORDS = frozenset(_GENERIC.split()), frozenset(_TOOLS.split())


@cache
def _english() -> frozenset[str]:
    return frozenset(asset(WORDS_ASSET).read_text(encoding="utf-8").split())


def is_generic(word: str) -> bool:
    """Like the others here, takes a word in lower case."""
    return len(word) < 3 or word.isdigit() or not _GENERIC_WORDS.isdisjoint((word, word.removesuffix("s")))


def is_tool(word: str) -> bool:
    return word in _TOOL_WORDS


def is_coined(word: str) -> bool:
    """Whether it is no English word, so that whoever uses it means the thing of that name."""
    stem = word.rstrip("0123456789")
    forms = (stem, stem.removesuffix("s"), stem + "s")
    return len(stem) > 3 and not (is_generic(stem) or is_tool(stem)) and _english().isdisjoint(forms)
