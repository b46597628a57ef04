"""The Claude Code events that MindGraph takes, as the hook, its set-up and the owner all know them."""

PROMPT_EVENT = "UserPromptSubmit"
# How many seconds each may keep the agent waiting for its text. A briefing may have to start the owner.
ANSWERED = {"SessionStart": 20, "SubagentStart": 10, PROMPT_EVENT: 3}
# These print nothing: text after a Stop would force another turn.
CAPTURED = ("Stop", "PreCompact", "PostCompact", "SessionEnd", "SubagentStop", "TaskCompleted")
SECONDS_TO_CAPTURE = 15  # only a stalled machine gets near it, and leaving sooner would lose the event

PROMPT_VARIABLE = "MINDGRAPH_PROMPT_HOOK"
SCRIPTED_VARIABLE = "MINDGRAPH_CAPTURE_SCRIPTED"
DOCTOR = "doctor"  # the `source` of a SessionStart that only tests the connection
