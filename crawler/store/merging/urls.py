"""Copying a source's frontier and links."""

import json
from collections.abc import Callable

from crawler.items import ELSEWHERE, OUTSIDE, SEED_SCORE
from crawler.store.database import Database
from crawler.store.frontier import last_id, with_hops
from crawler.store.state import TEAM, WORKER

_COPIED = "url, state, reason, score, redirects, attempts, family, evidence"
_OURS = "(select ours from url_ids where theirs = {})"


def _progress(row: str, schema: str) -> str:
    """How much a row says about its URL. Of two rows for one URL, the one that says more is kept."""
    return f"""case {row}.state
        when 'done' then 6 + exists (select 1 from {schema}.pages where id = {row}.id)
        when 'failed' then 5 when 'deferred' then 4 when 'waiting' then 3 when 'pruned' then 2
        else {row}.reason is not :elsewhere end"""


def copy_urls(db: Database) -> None:
    """Add the source's URLs and links, and leave the temporary table `url_ids` to translate its ids."""
    _match_urls(db)
    if last_id(db):
        _add_urls(db)
        _add_links(db)
    else:
        # No id changes. Only in this plain form does SQLite copy rows and indexes without decoding them.
        db.execute("insert into main.frontier select * from source.frontier")
        db.execute("insert into main.links select * from source.links")


def _match_urls(db: Database) -> None:
    db.execute("drop table if exists temp.url_ids")
    db.execute(
        f"""create temp table url_ids as select
            theirs.id as theirs,
            ifnull(ours.id, theirs.id + (select ifnull(max(id), 0) from main.frontier)) as ours,
            ours.id is null as is_new,
            ours.id is null or (
                {_progress("theirs", "source")}, iif(theirs.state in ('waiting', 'pruned'), theirs.score, 0)
            ) > ({_progress("ours", "main")}, ours.score) as is_better,
            ours.parent_id is null and ours.score < {SEED_SCORE} as is_orphan
        from source.frontier theirs left join main.frontier ours using (key)""",
        {"elsewhere": ELSEWHERE},
    )
    db.execute("create unique index temp.url_ids_theirs on url_ids (theirs, ours)")


def _add_urls(db: Database) -> None:
    db.execute(
        f"""insert into main.frontier (id, key, host, parent_id, anchor, depth, target_id, {_COPIED})
        select ids.ours, key, host, {_OURS.format("parent_id")}, anchor, depth,
            {_OURS.format("target_id")}, {_COPIED}
        from url_ids ids cross join source.frontier on id = ids.theirs where is_better
        on conflict (id) do update set
            (target_id, {_COPIED}) = (excluded.target_id, excluded.{_COPIED.replace(", ", ", excluded.")})"""
    )
    # The crawl that got furthest with a URL knows how it was reached; another's link may lead in a circle.
    db.execute(
        f"""update main.frontier set (parent_id, anchor, depth) = (new.parent, new.anchor, new.depth)
        from (
            select ids.ours, {_OURS.format("parent_id")} as parent, anchor, depth
            from url_ids ids cross join source.frontier on id = ids.theirs
            where not is_new and (is_better or is_orphan) and parent_id not null
        ) new where id = new.ours"""
    )


def _add_links(db: Database) -> None:
    db.execute(
        f"""insert or ignore into main.links
        select {_OURS.format("source_id")}, {_OURS.format("target_id")}, anchor, place from source.links"""
    )


def release(db: Database, is_within_hosts: Callable[[str, str], bool]) -> None:
    """Let wait what one crawl left to another that never got to it, or refused for its narrower `hosts`."""
    sql = "select min(url), host from frontier where reason = ? and state = 'skipped' group by host"
    hosts = [host for url, host in db.execute(sql, [OUTSIDE]) if is_within_hosts(url, host)]
    db.execute(
        """update frontier set state = 'waiting', reason = null where state = 'skipped'
        and (reason = ? or reason = ? and host in (select value from json_each(?)))""",
        [ELSEWHERE, OUTSIDE, json.dumps(hosts)],
    )


def break_redirect_loops(db: Database) -> None:
    """Two crawls may have seen a redirect go opposite ways. Such URLs are asked for again."""
    hops = with_hops("select id, target_id from frontier where target_id not null")
    db.execute(
        f"""update frontier set state = 'waiting', reason = null, target_id = null
        where id in ({hops} select start from hops where start = id)"""
    )


def leave_team(db: Database) -> None:
    """A worker's file that is merged into becomes an ordinary one. Its unsent links wait in its frontier."""
    WORKER.set(db, None)
    TEAM.set(db, None)
    db.execute("delete from outbox")
