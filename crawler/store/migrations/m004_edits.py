"""Which categories the user has edited, so that a merge can tell their choices from what merely is."""

from sqlite_utils import Database

STATEMENTS = [
    """create table edited (
    category_id integer not null,
    aspect text not null, -- name, parent, heir (of a merged category), kept or removed
    primary key (category_id, aspect)
) without rowid""",
    """create table identities ( -- how other files know a category that has no given path
    identity text primary key, -- a slash, and its evidence or the path that it had before any edit
    category_id integer -- null, or no longer in use, once it is removed
)""",
    """create table absorbed ( -- given paths and identities whose category was merged into another
    key text primary key
)""",
    """create trigger category_renamed before update of name on categories when new.name != old.name
begin insert or ignore into edited values (old.id, 'name'); end""",
    # The children of a removed category have not been moved, unless it was.
    """create trigger category_moved before update of parent_id on categories
when new.parent_id is not old.parent_id and (
    old.parent_id is null or old.parent_id in (select id from categories)
    or old.parent_id in (select category_id from edited where aspect = 'parent')
) begin insert or ignore into edited values (old.id, 'parent'); end""",
    """create trigger category_removed before delete on categories
when old.origin = 'given' or exists (select 1 from declined where category_id = old.id)
begin insert or ignore into edited values (old.id, 'removed'); end""",
    """create trigger examples_inherited after update of category_id on examples
when new.category_id != old.category_id
begin
    insert or ignore into edited values (old.category_id, 'removed');
    insert or ignore into edited select new.category_id, 'heir' where new.origin != 'correction';
    insert or ignore into absorbed select identity from identities where category_id = old.category_id;
    update identities set category_id = new.category_id where category_id = old.category_id;
end""",
    """create trigger path_absorbed after update of category_id on given_paths
when new.category_id != old.category_id
begin insert or ignore into absorbed values (old.path); end""",
    """create trigger path_restored after update of category_id on given_paths
when old.category_id is null and new.category_id is not null
begin
    delete from absorbed where key = old.path;
    insert or ignore into edited values (new.category_id, 'kept');
end""",
    """create trigger identity_kept after insert on edited
begin
    insert or replace into identities select '/' || ifnull(evidence, path), id from categories
    where id = new.category_id and not exists (
        select 1 from identities where category_id = new.category_id and identity not in absorbed
        union all select 1 from given_paths where category_id = new.category_id and path not in absorbed
    );
end""",
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
