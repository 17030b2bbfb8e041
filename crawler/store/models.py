"""Saved models, by name."""

from crawler.store.database import Database


def load_model(db: Database, name: str) -> bytes | None:
    return next((row["data"] for row in db.table("models").rows_where("name = ?", [name])), None)


def save_model(db: Database, name: str, data: bytes) -> None:
    db.table("models").insert({"name": name, "data": data}, replace=True)


def model_version(db: Database) -> int | None:
    """A number that changes whenever a model is saved, since its row is then replaced."""
    version: int | None = db.execute("select max(rowid) from models").fetchone()[0]
    return version
