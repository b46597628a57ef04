"""The topic map as of the slider's date, and what can be done with one topic."""

from mindgraph_desktop.brain.palette import GENERAL
from mindgraph_desktop.look import theme
from mindgraph_desktop.look.text import Label
from mindgraph_desktop.look.widgets import button, column, frame, row
from mindgraph_desktop.pages.page import Page
from mindgraph_desktop.runner import Json, Lane, call
from mindgraph_desktop.state import State
from mindgraph_desktop.views.topic_map import TopicMap
from mindgraph_desktop.wording import count, dotted, short_day


class TopicsPage(Page):
    title = "Topics"
    follows_time = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.map = TopicMap()
        self._topics: dict[str, Json] = {}
        self._selected: str | None = None
        self._name, self._detail = Label(weight=theme.BOLD), Label("", 12, theme.FAINT)
        self._pin = button("Pin", lambda: self._mark("pin_topic", pinned=not self._topic["pinned"]))
        mute = button("Mute", lambda: self._mark("mute_topic", muted=True))
        mute.setToolTip("Leave it out of the map and the briefing. Settings, Exclusions lets it back in.")
        find = button("Search", lambda: state.search_wanted.emit(self._topic["name"]))
        self._actions = frame(row(find, self._pin, mute, gap=6))
        words = column(self._name, self._detail, gap=0)
        top = row(words, self._actions, margins=(22, 14, 16, 0), grow=words)
        self.setLayout(column(top, self.map, margins=(0, 0, 0, 6), grow=self.map))
        self._lane = Lane(state.runner, self._take)
        self.map.chosen.connect(lambda topic: self._select(None if topic == self._selected else topic))
        for signal in (state.moment_changed, state.filter_changed):
            signal.connect(self.refresh_if_shown)
        self._select(None)

    @property
    def _topic(self) -> Json:
        return self._topics[self._selected or ""]

    def refresh(self) -> None:
        state = self.state
        self._lane.ask(
            call("topics", as_of=state.as_of, project=state.filtered_project, no_project=state.only_general)
        )

    def _take(self, reply: Json) -> None:
        self._topics = {topic["id"]: topic for topic in reply["topics"]}
        self.map.set_topics(
            reply["topics"], {key: self._colour(topic) for key, topic in self._topics.items()}
        )
        self._select(self._selected if self._selected in self._topics else None)

    def _colour(self, topic: Json) -> str:
        """That of the project which it is, or to which it is most closely linked."""
        colours = (self.state.scene.colour_of(one["name"]) for one in (topic, *topic["links"]))
        return next((colour for colour in colours if colour != GENERAL), GENERAL)

    def _select(self, key: str | None) -> None:
        self._selected = key
        self.map.select(key)
        self._actions.setVisible(key is not None)
        if key is None:
            self._introduce()
            return
        topic = self._topic
        self._name.setText(topic["name"])
        self._detail.setText(
            dotted(count(topic["memories"], "memory"), f"last on {short_day(topic['last_touched'])}")
        )
        self._pin.setText("Unpin" if topic["pinned"] else "Pin")

    def _introduce(self) -> None:
        chosen = self.state.filter
        project = self.state.project_name(chosen.project)
        if project:
            self._name.setText(f"Topics in {project}" if self._topics else f"No recent topics in {project}")
        else:
            self._name.setText("What is on your mind" if self._topics else "No topics yet")
        self._detail.setText(
            "Topics follow the filter's project, but not its kind or source."
            if chosen.kind or chosen.source
            else "Topics drift outwards as they cool. Click one, or move the slider."
        )

    def _mark(self, operation: str, **mark: bool) -> None:
        self.state.runner.write(call(operation, name=self._topic["name"], **mark))
