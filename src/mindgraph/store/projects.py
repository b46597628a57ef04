"""Projects and their aliases, and the project that each conversation and statement ends up in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from mindgraph.model.projects import Project
from mindgraph.model.times import now, to_micros
from mindgraph.store.database import AMONG
from mindgraph.store.table import Table
from mindgraph.store.twins import find_twins

_MOVES = """moves AS (SELECT target, arg_max_null(other, (decided_at, id)) AS project FROM decisions
                      WHERE action = 'move' AND NOT undone GROUP BY target)"""

_MOVED_CONVERSATIONS = f"""WITH {_MOVES}
    SELECT c.id, p.merged_into AS new_project,
           if(m.target IS NULL AND c.placement = 'similar', NULL, p.merged_into) AS new_scope
    FROM conversations c LEFT JOIN moves m ON m.target = c.id
    LEFT JOIN projects p ON p.id = if(m.target IS NULL, c.home, m.project)
    WHERE c.project IS DISTINCT FROM new_project OR c.scope IS DISTINCT FROM new_scope"""

_MOVED_STATEMENTS = f"""WITH {_MOVES}
    SELECT s.id, if(m.target IS NULL AND s.home IS NULL, c.project, p.merged_into) AS new_project,
           if(m.target IS NULL AND s.home IS NULL, c.scope, p.merged_into) AS new_scope,
           s.scope IS DISTINCT FROM new_scope
    FROM statements s LEFT JOIN moves m ON m.target = s.id
    LEFT JOIN conversations c ON c.id = s.conversation
    LEFT JOIN projects p ON p.id = if(m.target IS NULL, s.home, m.project)
    WHERE s.project IS DISTINCT FROM new_project OR s.scope IS DISTINCT FROM new_scope"""


@dataclass(frozen=True, slots=True)
class Moved:
    conversations: list[str]
    statements: list[str]
    rescoped: list[str]  # the statements among them that now meet other statements


class Projects(Table):
    name = "projects"

    def all(self) -> dict[str, Project]:
        """The projects that were not merged away, oldest first, under their present names.

        Where two machines gave one name to different projects, the younger is numbered.
        """
        renames = {
            target: self._sealer.unseal_json(sealed, f"decisions/{decision}")
            for decision, target, sealed in self._db.kept_rows(
                """SELECT d.id, coalesce(twin_of, target), d.sealed
                   FROM decisions d JOIN projects p ON p.id = target
                   WHERE action = 'rename' AND NOT undone ORDER BY decided_at, d.id"""
            )
        }
        rows = self._db.kept_rows(
            """SELECT id, bool_and(inferred) OVER (PARTITION BY coalesce(twin_of, id)), sealed FROM projects
               QUALIFY merged_into = id ORDER BY created_at, id"""
        )
        projects, taken = {}, set()
        for project, inferred, sealed in rows:
            name = wanted = renames.get(project) or self._unseal(project, sealed)
            number = 1
            while name.casefold() in taken:
                number += 1
                name = f"{wanted} {number}"
            taken.add(name.casefold())
            projects[project] = Project(project, name, inferred)
        return projects

    def merges(self) -> dict[str, str]:
        """Each project that there has been, with the one that it is now."""
        return dict(self._db.rows("SELECT id, merged_into FROM projects"))

    def create(self, name: str, aliases: Sequence[str], *, inferred: bool = False) -> str:
        """The id is a keyed hash of the first alias. It is only ever compared, so other profiles keep it."""
        project = self._sealer.fingerprint(f"project/{aliases[0]}")
        self._db.run(
            "INSERT OR IGNORE INTO projects (id, created_at, inferred, sealed, merged_into) "
            "VALUES ($1, $2, $3, $4, $1)",
            project,
            to_micros(now()),
            inferred,
            self._seal(project, name),
        )
        self.add_aliases(project, aliases)
        return project

    def confirm(self, project: str) -> None:
        """A cluster becomes a project like any other once a source or the person names it."""
        self._db.run("UPDATE projects SET inferred = false WHERE id = ? AND inferred", project)

    def retitle(self, project: str, name: str) -> None:
        """Change the name that it was made with. The person's renames lie over that."""
        self._db.run(
            "UPDATE projects SET sealed = ?, revision = revision + 1 WHERE id = ?",
            self._seal(project, name),
            project,
        )

    def add_aliases(self, project: str, aliases: Iterable[str]) -> None:
        """Not those of another project, unless that is its twin: sharing them is what keeps the two one."""
        for alias in aliases:
            self._db.run(
                """INSERT OR IGNORE INTO project_aliases SELECT $1, $2, $3 WHERE NOT EXISTS (
                       FROM project_aliases a JOIN projects p ON p.id = a.project
                       WHERE a.id = $1 AND twin_of IS DISTINCT FROM $2)""",
                *self._alias_row(project, alias).values(),
            )

    def _alias_row(self, project: str, alias: str) -> dict[str, object]:
        key = self._sealer.fingerprint(alias)
        return {"id": key, "project": project, "sealed": self._seal(key, alias)}

    def with_alias(self, alias: str) -> str | None:
        project: str | None = self._db.value(
            "SELECT merged_into FROM project_aliases a JOIN projects p ON p.id = a.project WHERE a.id = ? "
            "ORDER BY created_at, p.id",
            self._sealer.fingerprint(alias),
        )
        return project

    def aliases(self, project: str) -> list[str]:
        rows = self._db.rows(
            "SELECT a.id, a.sealed FROM project_aliases a JOIN projects p ON p.id = a.project "
            "WHERE p.merged_into = ?",
            project,
        )
        return sorted({self._unseal(key, sealed) for key, sealed in rows})

    def own_aliases(self) -> dict[str, set[str]]:
        """Of each project that there has been, without those of what has merged into it."""
        aliases = defaultdict(set)
        for key, project, sealed in self._db.rows("SELECT id, project, sealed FROM project_aliases"):
            aliases[project].add(self._unseal(key, sealed))
        return aliases

    def drop_unused(self) -> None:
        unused = self._db.column(
            """WITH used AS (SELECT home FROM conversations UNION SELECT home FROM statements
                             UNION SELECT home FROM handoffs UNION SELECT home FROM ledger
                             UNION SELECT unnest([target, other]) FROM decisions)
               SELECT id FROM projects
               WHERE merged_into NOT IN (SELECT merged_into FROM projects JOIN used ON id = home)"""
        )
        self._db.run(f"DELETE FROM project_aliases WHERE project {AMONG}", unused)
        self._db.run(f"DELETE FROM projects WHERE id {AMONG}", unused)

    def settle(self) -> Moved:
        """Derive every project column again from homes, moves and merges."""
        self._settle_merges()
        conversations = self._apply("conversations", self._db.rows(_MOVED_CONVERSATIONS))
        rows = self._db.rows(_MOVED_STATEMENTS)
        return Moved(conversations, self._apply("statements", rows), [row[0] for row in rows if row[3]])

    def _settle_merges(self) -> None:
        rows = self._db.rows(
            "SELECT id, coalesce(twin_of, id), merged_into FROM projects ORDER BY created_at, id"
        )
        final = twins = find_twins([row[0] for row in rows], self.own_aliases())
        for gone, kept in self._db.rows(
            "SELECT target, other FROM decisions WHERE action = 'merge' AND NOT undone "
            "ORDER BY decided_at, id"
        ):
            if gone in final and kept in final:  # or else one is yet to arrive
                final = {p: final[kept] if into == final[gone] else into for p, into in final.items()}
        self._db.run_with(
            [
                {"id": project, "twin": twins[project], "final": final[project]}
                for project, *stored in rows
                if stored != [twins[project], final[project]]
            ],
            "UPDATE projects SET twin_of = nullif(twin, batch.id), merged_into = final "
            "FROM batch WHERE projects.id = batch.id",
        )

    def _apply(self, table: str, rows: Sequence[Sequence[str | None]]) -> list[str]:
        self._db.run_with(
            [{"id": row[0], "project": row[1], "scope": row[2]} for row in rows],
            f"UPDATE {table} SET project = batch.project, scope = batch.scope "
            f"FROM batch WHERE {table}.id = batch.id",
        )
        return [str(row[0]) for row in rows]
