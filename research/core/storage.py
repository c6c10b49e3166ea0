"""Tell a full disk or a damaged database from a fault in the desk, and say it in a sentence."""

import errno
import logging
import sqlite3

FULL = "The disk is full, or cannot be written to. Free some space, then try again."
DAMAGED = "The database is damaged. Run `desk doctor`, which names the latest good backup."
_BY_ERRNO = dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), FULL)
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: FULL,
    sqlite3.SQLITE_CANTOPEN: FULL,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
_BY_POSTGRESQL_STATE = {"53100": FULL, "XX001": DAMAGED, "XX002": DAMAGED}


def storage_fault(error: BaseException | None) -> str | None:
    """Also looks at what led to the error, since cleaning up after a failed write tends to fail in its turn."""
    if error is None:
        return None
    return (
        _BY_ERRNO.get(getattr(error, "errno", 0))
        or _BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        or _BY_POSTGRESQL_STATE.get(getattr(error, "sqlstate", ""))
        or storage_fault(error.__cause__ or error.__context__)
    )


class StorageFaultsAsSentences(logging.Filter):
    """Their tracebacks would only say where the desk happened to be."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and (fault := storage_fault(record.exc_info[1])):
            record.msg, record.args, record.exc_info = f"{record.getMessage()}. {fault}", None, None
        return True
