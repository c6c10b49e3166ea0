"""The notes folder, which Obsidian can open. The desk's pages read the database; these files are written from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, tzinfo
from pathlib import Path

import yaml
from django.conf import settings
from filelock import FileLock

from research.core.errors import DeskError
from research.core.files import free_name, write_private
from research.core.text import markdown_text
from research.notes.links import Link, targets_in
from research.notes.models import Note, NoteKind
from research.notes.names import names_for, same_name, tag_for
from research.notes.obsidian import inert
from research.notes.reruns import carried_over
from research.notes.store import keep
from research.notes.wording import WORDINGS, NoteLanguage

_FILE_KINDS = ("auto-fin-topic", "auto-fin-digest", "auto-fin-index")


def notes_folder() -> Path:
    return Path(settings.DESK_HOME) / "notes"


def has_file(note: Note) -> bool:
    """The user may have deleted or moved it."""
    return note.kind != NoteKind.STUDY and (notes_folder() / note.key).is_file()


def began_as_ours(file: Path) -> bool:
    """Whether the desk first wrote it. The user may have edited it since."""
    return file.is_relative_to(notes_folder() / "daily") and _front_matter(file).get("kind") in _FILE_KINDS


def is_unedited(note: Note) -> bool:
    return _has_body(notes_folder() / note.key, as_markdown(note))


def unedited_files() -> Iterator[Path]:
    """The files that are just as the desk wrote them, and so hold nothing of the user's."""
    notes = Note.objects.files().defer("terms", "heading_terms")
    yield from (notes_folder() / note.key for note in notes.iterator() if is_unedited(note))
    for day, language in notes.values_list("day", "language").distinct():
        if day and _has_body(index := notes_folder() / f"daily/{day}.md", _index(day, WORDINGS[language])[1]):
            yield index


def digest_path(day: date, wording: NoteLanguage) -> str:
    return f"daily/{day}/{wording.digest_name(day)}"


@contextmanager
def writing() -> Iterator[None]:
    """One writer at a time, from choosing names to the last file."""
    with FileLock(Path(settings.DESK_HOME) / "notes.lock"):
        try:
            yield
        except OSError as error:
            raise DeskError(f"The notes could not be written to {notes_folder()}: {error.strerror}.") from error


def topic_path(topic: str, day: date) -> str:
    """Where the topic's note already is, or else a name that takes the place of no other file."""
    if note := Note.objects.on(topic).filter(day=day).first():
        return note.key
    place = notes_folder() / "daily" / str(day)
    taken = [
        *(wording.digest_name(day) for wording in WORDINGS.values()),
        *(Path(key).name for key in Note.objects.files().filter(day=day).values_list("key", flat=True)),
        *(file.name for file in place.glob("*") if not _is_note_on(file, topic)),
    ]
    return f"daily/{day}/{next(name for name in names_for(topic) if same_name(name) not in map(same_name, taken))}"


def as_markdown(note: Note) -> str:
    """The file, less its front matter."""
    wording = WORDINGS[note.language]
    warnings = "\n".join(f"- {markdown_text(warning['detail'])}" for warning in note.warnings)
    blocks = [
        f"# {markdown_text(note.title)}",
        markdown_text(note.description),
        note.full_text,
        f"**{wording.warnings}**\n\n{warnings}" if warnings else "",
        f"> {wording.not_advice}",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def publish(note: Note, searchable: str, topics: list[str], zone: tzinfo) -> Note:
    """Write the file, then the row, so that no row is ever without its file."""
    if old := Note.objects.filter(kind=note.kind, key=note.key).first():
        note.earlier = carried_over(old, note, zone)
        if has_file(old) and not is_unedited(old):
            (file := notes_folder() / old.key).rename(free_name(file, "your edits"))
    front = {"title": note.title, "description": note.description} | ({"topic": note.topic} if note.topic else {})
    _write(note.key, front, f"auto-fin-{note.kind}", topics, inert(as_markdown(note)))
    kept = keep(note, f"{searchable} {note.earlier}")
    kept.links.set(Note.objects.files().filter(key__in=targets_in(note.full_text)))
    return kept


def delete(notes: list[Note]) -> list[Path]:
    """Returns the files that stay, because the user has edited them."""
    with writing():
        for note in filter(is_unedited, notes):
            (notes_folder() / note.key).unlink()
        Note.objects.filter(pk__in=[note.pk for note in notes]).delete()
        for day, language in {note.day: note.language for note in notes if note.day}.items():
            refresh_index(day, WORDINGS[language])
    return [notes_folder() / note.key for note in notes if has_file(note)]


def refresh_index(day: date, wording: NoteLanguage) -> None:
    """`daily/DAY.md` lists all of the day's files, whichever run wrote them. What the user added stays below."""
    index = notes_folder() / f"daily/{day}.md"
    if index.exists() and _front_matter(index).get("kind") != "auto-fin-index":
        return  # Obsidian gives the user's own daily notes this name too.
    ours = (f"- [[daily/{day}/", *(f"# {each.index_title.format(day=each.day(day))}" for each in WORDINGS.values()))
    added = "\n".join(line for line in _body(index).splitlines() if not line.startswith(ours)).strip()
    front, body = _index(day, wording)
    if added or targets_in(body):
        _write(f"daily/{day}.md", front, "auto-fin-index", [], f"{body}\n{added}\n" if added else body)
    else:
        index.unlink(missing_ok=True)


def _index(day: date, wording: NoteLanguage) -> tuple[dict[str, str], str]:
    notes = list(filter(has_file, Note.objects.files().filter(day=day).headings().order_by("kind", "pk")))
    lines = "\n".join(f"- {Link(note.key, note.title)}" for note in notes)
    topics = [note.topic for note in notes if note.topic]
    front = {"title": wording.index_title.format(day=wording.day(day)), "description": wording.comma.join(topics)}
    return front, f"# {front['title']}\n\n{lines}\n"


def _body(file: Path) -> str:
    return file.read_text("utf-8", "replace").partition("\n---\n")[2].lstrip("\n") if file.is_file() else ""


def _has_body(file: Path, body: str) -> bool:
    """Escapes aside, and with no property that the desk does not write."""
    is_same = not file.is_symlink() and _body(file).replace("\\", "") == body.replace("\\", "")
    return is_same and set(_front_matter(file)) <= {"title", "description", "topic", "tags", "kind"}


def _write(path: str, front: dict[str, str], kind: str, topics: list[str], body: str) -> None:
    tags = list(dict.fromkeys([kind, *map(tag_for, topics)]))
    matter = yaml.safe_dump({**front, "tags": tags, "kind": kind}, allow_unicode=True, sort_keys=False, width=10_000)
    write_private(notes_folder() / path, f"---\n{matter}---\n\n{body}")


def _is_note_on(file: Path, topic: str) -> bool:
    """A file of ours that the database does not know, as after a crash or a restore."""
    front = _front_matter(file)
    return (front.get("kind"), front.get("topic")) == ("auto-fin-topic", topic)


def _front_matter(file: Path) -> dict[str, object]:
    if file.suffix != ".md" or not file.is_file():
        return {}
    try:
        front = next(yaml.safe_load_all(file.read_bytes()), None)
    except (yaml.YAMLError, ValueError):
        return {}
    return front if isinstance(front, dict) else {}
