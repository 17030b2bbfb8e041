"""Copying a source's seeds, examples and refusals. `url_ids` and `page_ids` must be in place."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from crawler.store.database import Database
from crawler.store.seeds import add_example

_MISSING = """select page_ids.ours, category_ids.ours
from source.examples other cross join page_ids on page_ids.theirs = other.page_id
    cross join category_ids on category_ids.theirs = other.category_id
where origin = ? and (is_new or not is_disputed) and not exists (
    select 1 from main.examples where page_id = page_ids.ours
        and (origin = 'correction' or origin = other.origin and category_id = category_ids.ours)
) group by 1, 2 order by min(other.id)"""


class Correction(NamedTuple):
    page_id: int  # in the target
    url: str
    category: int | None  # in the source; None is off topic
    is_corrected: bool  # in the target too
    our_category: int | None
    teaches: bool


def map_categories(db: Database, counterparts: Mapping[int, tuple[int | None, int | None, bool]]) -> None:
    """Make the temporary table `category_ids`, of the source's categories that the target has."""
    db.execute("drop table if exists temp.category_ids")
    db.execute(
        """create temp table category_ids as
        select cast(key as integer) as theirs,
            cast(json_extract(value, '$[0]') as integer) as ours,
            json_extract(value, '$[2]') as is_disputed
        from json_each(?) where ours not null""",
        [json.dumps(counterparts)],
    )
    db.execute("create unique index temp.category_ids_theirs on category_ids (theirs)")


def copy_seeds(db: Database) -> None:
    db.execute(
        """insert into main.seeds (url_id, category_id, role, named)
        select url_ids.ours, category_ids.ours, role, named
        from source.seeds cross join url_ids on url_ids.theirs = url_id
            left join category_ids on category_ids.theirs = category_id
        where (category_id is null or category_ids.ours not null)
            and (is_new or is_disputed is not true)
        order by id on conflict do update set named = 1 where excluded.named > named"""
    )


def corrections(db: Database) -> list[Correction]:
    rows = db.execute(
        """select page.id, page.url, other.category_id, own.id not null, own.category_id, other.teaches
        from source.examples other cross join page_ids on theirs = other.page_id
            cross join main.pages page on page.id = ours
            left join main.examples own on own.page_id = ours and own.origin = 'correction'
        where other.origin = 'correction' order by other.id"""
    )
    return list(map(Correction._make, rows))


def copy_examples(db: Database) -> None:
    """All but corrections, which must be in already: a corrected page becomes no other example."""
    for page, category in db.execute(_MISSING, ["seed"]).fetchall():
        add_example(db, page, category)
    db.execute(
        f"insert into main.examples (page_id, category_id, origin) select *, 'grown' from ({_MISSING})",
        ["grown"],
    )
    db.execute(
        """insert into main.examples (category_id, origin, url, sections)
        select ours, origin, url, sections
        from source.examples cross join category_ids on theirs = category_id
        where origin = 'trained'
            and url || sections not in (select url || sections from main.examples where origin = 'trained')
        order by id"""
    )


def copy_declined(db: Database) -> None:
    """A refused category is numbered by its pages: the same in every merge, and negative as no id is."""
    db.execute(
        """insert or ignore into main.declined
        select -1 - sum(abs(key % 4294967291)) over (partition by category_id), ours
        from source.declined cross join page_ids on theirs = page_id cross join main.frontier on id = ours"""
    )
