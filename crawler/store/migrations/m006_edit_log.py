"""One log in place of the tables that triggers filled, and no page in a category that does not exist."""

from sqlite_utils import Database

_NO_CATEGORY = """when new.category_id not null
    and not exists (select 1 from categories where id = new.category_id)
begin select raise(abort, 'a page must be in a category that exists'); end"""

STATEMENTS = [
    """create table edits ( -- the user's, oldest first. Their categories may be gone
    id integer primary key,
    made_at text, -- UTC; null if it was made in another file, or before there was a log
    action text not null, -- add, restore, describe, rename, move, merge, remove, keep, file or match
    category_id integer,
    target_id integer, -- the new parent, the heir of a merge, or where the page was filed
    page_id integer references pages (id),
    keys text not null default '[]', -- JSON: the paths by which seeds and other files know the category
    before text not null default '{}' -- JSON: the category or the page as it was
)""",
    """insert into edits (action, category_id, target_id, keys)
    select iif(is_absorbed, iif(id, 'merge', 'remove'), iif(id, 'match', 'remove')),
        iif(is_absorbed, null, id), iif(is_absorbed, id, null), json_array(key)
    from (
        select identity as key, category_id, identity in absorbed as is_absorbed from identities
        union all select path, category_id, 1 from given_paths where path in absorbed and category_id
    ) left join categories on id = category_id""",
    """insert into edits (action, category_id, target_id)
    select case aspect when 'name' then 'rename' when 'parent' then 'move' when 'kept' then 'restore'
        else 'merge' end, iif(aspect = 'heir', null, id), iif(aspect = 'heir', id, null)
    from edited join categories on id = category_id where aspect != 'removed'""",
    "insert into edits (action, category_id) select 'keep', category_id from approved",
    *(f"drop trigger category_{it}" for it in ("renamed", "moved", "removed")),
    *(f"drop trigger {it}" for it in ("examples_inherited", "path_absorbed", "path_restored")),
    *(f"drop table {it}" for it in ("edited", "identities", "absorbed", "approved")),
    # The next crawl or `reclassify` finds another category for the pages that an edit left in none.
    """update pages set category_id = null, confidence = null, pinned = 0
    where category_id not in (select id from categories)""",
    "delete from examples where category_id not in (select id from categories)",
    # Foreign keys would do the same, but only all at once, and so for each of millions of links too.
    f"create trigger page_added before insert on pages {_NO_CATEGORY}",
    f"create trigger page_filed before update of category_id on pages {_NO_CATEGORY}",
    """create trigger category_deleted before delete on categories
when exists (select 1 from pages where category_id = old.id)
begin select raise(abort, 'a category must be empty to be deleted'); end""",
    "update settings set name = 'revision', value = value + 1 where name = 'edits'",
    "update settings set name = 'fitted', value = json_extract(value, '$.edits') where name = 'trained'",
    "update settings set value = json_extract(value, '$.pages') where name = 'finished'",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
