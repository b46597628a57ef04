"""How many typed messages a second a real owner embeds, distils, reconciles and files under projects.

    uv run python benchmarks/distilling.py [MESSAGES]

The messages are those of training/data, a conversation for each person. About half give a memory, which is
more than real chats do.
"""

import json
import sys
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from measuring import imported, seconds, throwaway_home

from mindgraph.client import Client
from mindgraph.model.places import Profile

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))
from corpus import people

START = datetime(2025, 1, 1, tzinfo=UTC)


def records(count):
    typed = ((n, message.typed.text) for n, person in enumerate(people()) for message in person.messages)
    chosen = list(islice(typed, count))
    yield from ({"type": "conversation", "id": f"c{n}"} for n in dict(chosen))
    for hour, (n, text) in enumerate(chosen):
        at = (START + timedelta(hours=hour)).isoformat()
        yield {
            "type": "message",
            "id": f"m{hour}",
            "conversation": f"c{n}",
            "role": "user",
            "text": text,
            "at": at,
        }


def main(count):
    with throwaway_home() as home:
        path = home / "chats.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records(count)))
        client = Client(Profile.named())
        try:
            client.call("remember", text="The models are loaded before anything is timed")
            took = seconds(lambda: imported(client, path))
            memories = client.call("status")["memories"]
        finally:
            client.stop()
    print(json.dumps({"messages": count, "memories": memories, "messages_per_s": round(count / took, 1)}))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_000)
