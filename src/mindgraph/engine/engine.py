"""Puts the parts of the owner together."""

from collections.abc import Callable

from mindgraph.engine.agents.hooks import Hooks
from mindgraph.engine.background import Background, Stage
from mindgraph.engine.browser.pairing import Browsers
from mindgraph.engine.change import Change
from mindgraph.engine.distilling import Distilling
from mindgraph.engine.dreaming import Dreaming
from mindgraph.engine.embedding import Embedding
from mindgraph.engine.events import Events
from mindgraph.engine.grouping import Grouping
from mindgraph.engine.importing import Importing
from mindgraph.engine.indexing import Indexer
from mindgraph.engine.lessons.learning import Learning
from mindgraph.engine.models import Models
from mindgraph.engine.noticing import Noticing
from mindgraph.engine.picture import Picture
from mindgraph.engine.purging.scrubbing import Scrubbing
from mindgraph.engine.reconciling import Reconciling
from mindgraph.engine.safekeeping.opening import prepare_database
from mindgraph.engine.syncing.service import Syncing
from mindgraph.engine.watching import Watching
from mindgraph.engine.writer import Writer
from mindgraph.model.places import Profile
from mindgraph.store import Store
from mindgraph.vault.profiles import Unlocked


class Engine:
    def __init__(self, profile: Profile, unlocked: Unlocked) -> None:
        self.profile = profile
        self.unlocked = unlocked
        prepare_database(profile, unlocked)
        self.store = store = Store(profile.database, unlocked.sealer)
        self.events = events = Events()
        self.writer = writer = Writer(store)
        self.models = models = Models(store, events)
        self.indexer = Indexer(store, writer)
        self.embedding = Embedding(store, writer, models)
        self.distilling = Distilling(store, writer, models)
        self.reconciling = Reconciling(store, writer, models)
        self.grouping = Grouping(store, writer, models)
        self.noticing = Noticing(store, writer, events)
        self.learning = Learning(store, writer, models)
        self.dreaming = Dreaming(store, writer, models)
        self.hooks = Hooks(profile, store, writer, events)
        self.browsers = Browsers(store, writer, events, unlocked.profile_id)
        self.picture = Picture(store, writer)
        self.scrubbing = Scrubbing(profile, store, writer)
        self.background = Background(
            {
                "memories": [
                    self.hooks.drain_spool,
                    self._after_reading(self.scrubbing.when_due),
                    self._after_reading(writer.heeding_purges(self.grouping.some_conversations)),
                    self.embedding.some_statements,
                    writer.heeding_purges(self.distilling.some_messages),
                    # Exports often run newest first. Pairs found before the end would be judged in vain.
                    self._after_reading(self.reconciling.link_some),
                    self.reconciling.judge_some,
                    self._after_reading(writer.heeding_purges(self.noticing.some_statements)),
                    self.learning.some_messages,
                    self._after_reading(self.dreaming.when_due),
                    self._after_reading(models.rest),
                ],
                "meaning": [self._after_reading(self.embedding.some_messages)],
            }
        )
        self.importing: Importing = Importing(store, writer, events, models, self.background)
        self.watching = Watching(store, writer, events)
        self.syncing: Syncing = Syncing(store, writer, events, unlocked, self.background, self.importing)
        writer.observe(self._announce)

    def start(self) -> None:
        self.importing.resume()
        self.indexer.start(self.background.start)
        self.watching.start()
        self.syncing.start()

    def close(self) -> None:
        """Finish the write under way. Threads that are busy with a model are left to the process's end."""
        self.background.stop()
        self.watching.stop()
        self.syncing.stop()
        self.hooks.log.flush()
        self.writer.close()
        self.store.close()

    @property
    def is_needed(self) -> bool:
        """Whether a window, an agent, a watched folder or unfinished work keeps the owner running."""
        return (
            self.events.has_listeners
            or self.watching.is_active
            or self.browsers.are_expected
            or self.background.is_busy
            or self.importing.is_reading
            or self.syncing.running is not None
        )

    def problems(self) -> list[str]:
        return list(
            dict.fromkeys(self.models.problems() + self.background.problems() + self.indexer.problems)
        )

    def _after_reading(self, stage: Callable[[], bool]) -> Stage:
        return lambda: not (self.importing.is_reading or self.syncing.is_receiving) and stage()

    def _announce(self, change: Change) -> None:
        if change.is_visible:
            self.background.wake(at_once=False)
            self.events.publish("changed", memories=len(change.memories) + len(change.gone_memories))
