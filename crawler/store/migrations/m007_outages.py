"""Links that an outage failed for good wait again, and no host rests for years."""

from sqlite_utils import Database

STATEMENTS = [
    # A 403 may have been a bot challenge.
    """update frontier set state = 'deferred', attempts = 0 where state = 'failed' and (
        reason glob 'HTTP 5??' or reason in (
            'HTTP 403', 'HTTP 407', 'HTTP 408', 'HTTP 429', 'host not found', 'connection refused',
            'connection lost', 'took too long', 'answer cut short',
            'a PDF that takes too long to read'
        )
    )""",
    "delete from tally",
    "insert into tally select state, ifnull(reason, ''), count(*) from frontier group by 1, 2",
    """update settings set value = (
        select json_group_object(key, rest.value) from json_each(settings.value) rest
        where rest.value < strftime('%s', 'now', '+1 day') + 0
    ) where name = 'resting' """,
]


def migrate(db: Database) -> None:
    for statement in STATEMENTS:
        db.execute(statement)
