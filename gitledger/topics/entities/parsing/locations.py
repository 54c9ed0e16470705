"""What a path says about a file: whether plans are kept there, of which type, and under which id."""

import re
from functools import cached_property, lru_cache
from itertools import takewhile

from attrs import frozen

# Maps a folder's name to the type of the declared entities in it. Do not extend this list: that would change the types
# of existing entities.
_DECLARED_TYPES = {
    f"{name}s": name for name in ("bug", "decision", "doc", "epic", "issue", "milestone", "rfc", "spec", "task")
} | {"adr": "decision", "adrs": "decision", "stories": "story"}

_KINDS = """bug change decision design enhancement epic feature initiative issue milestone plan prd proposal requirement
    rfc rfd spec sprint task ticket track pep kep eip"""
# Maps the name of a folder that holds plans, a "collection", to the type of those plans.
_COLLECTIONS = (
    {f"{kind}s": kind for kind in _KINDS.split()}
    | {kind: kind for kind in ("design", "prd", "rfc", "rfd")}
    | dict.fromkeys(
        ("backlog", "board", "kanban", "plan", "planning", "roadmap", "todo", "todos", "work", "work-items"), "task"
    )
    | {"stories": "story", "user-stories": "story", "specifications": "spec", "design-docs": "design"}
)
_DECISIONS = re.compile(r"(?:.*[-_ ])?(?:adrs?|decisions|decision[-_ ]?(?:records?|logs?))")
_PLAN_WORDS = {*_COLLECTIONS, *_COLLECTIONS.values(), "adr", "archive"}

GENERIC_STEMS = (
    *("spec", "proposal", "prd", "readme", "index", "requirements", "design", "plan", "tasks", "todo", "metadata"),
)
"""File names that only give a file's role in its folder. Earlier names are preferred as the folder's main file."""

_SITE_FOLDERS = {"content", "doc", "docs", "documentation", "pages", "site", "website"}
_POST_FOLDERS = {"_drafts", "_posts", "articles", "blog", "posts"}
_SAMPLE_FOLDER = re.compile(r"(?:example|sample|demo|prompt|command|skill)s?")
_DATA_FOLDER = re.compile(r"(?:mock|seed|locale|asset|contract)s?|src|public|static")
_ENHANCEMENT_PROPOSAL = re.compile(r"[a-z][ei]p")
_NUMBERED = re.compile(r"(?:[a-z]+[-_ ]|[a-z]{3}(?=\d\d\d))?\d+(?:\.\d+)*[a-z]?(?:[-_. ]|$)")
_ARCHIVE = re.compile(r"archive[ds]?|archived[-_].*|archive[-_]\d+")
_AREAS = re.compile(r"(?:^|.*/)[._]?specs/(.+)", re.IGNORECASE)
_STAGE = re.compile(
    r"[\d._-]*(?:accepted|active|approved|blocked|closed|completed?|current|deprecated|doing|done|drafts?|future"
    r"|implemented|in[-_ ]?progress|open|pending|planned|proposed|ready|rejected|review|shipped|wip|)"
)
_DATE_PREFIX = re.compile(r"^\d{4}(?:-\d\d-\d\d|[01]\d[0-3]\d)[-_](?=.)")
_PLACEHOLDER = re.compile(r"(?:^|[-_])(?:NNNN?|XXXX?)(?:[-_]\D|$)")
_NUMBERED_IN_FOLDER = re.compile(r"(\d+)-[^/]*/\1(?:[-.]\d+)*-([a-z].*)")
_TEMPLATE_WORDS = {"template", "templates", "tmpl"}
_GENERIC_TEMPLATE_WORDS = _PLAN_WORDS.union(
    ("bare", "default", "full", "long", "madr", "minimal", "nnnn", "pull", "report", "request", "short", "v2", "xxxx")
)


@frozen
class Location:
    """A file's path, taken apart. `folders` and `stem` are in lower case, without leading dots and underscores."""

    path: str
    folders: tuple[str, ...]
    stem: str

    @cached_property
    def collection(self) -> str | None:
        """The type of plan that is kept here, such as `spec` below `specs/`, or None if this is no place for plans.

        The nearest folder of plans decides. Folders above a documentation folder such as `docs` do not count.
        """
        nearest = takewhile(lambda folder: folder not in _SITE_FOLDERS, reversed(self.folders))
        return (
            next(filter(None, map(_collected_type, nearest)), None)
            or self._type_from_singular_name
            or self._type_from_numbering
        )

    @cached_property
    def declared_type(self) -> str:
        """The type of a file that declares itself an entity but gives no type."""
        folders = reversed(self.path.lower().split("/")[:-1])
        return next((_DECLARED_TYPES[folder] for folder in folders if folder in _DECLARED_TYPES), "task")

    @cached_property
    def named_type(self) -> str | None:
        """The type that a word of the file's name stands for, as in `caching-design` or `issues`."""
        types = (_collected_type(word) or _collected_type(f"{word}s") for word in reversed(_words(self.stem)))
        return next(filter(None, types), None)

    @cached_property
    def own_folder(self) -> str | None:
        """The folder that a file with a generic name describes, such as `specs/login` for `specs/login/spec.md`."""
        is_generic = self.stem in GENERIC_STEMS or self.stem == self._type_from_singular_name
        if is_generic and self.folders and _may_be_one_plan(self.folders[-1]):
            return self.path.rpartition("/")[0]
        return None

    @cached_property
    def id(self) -> str:
        """The id of a file that declares none."""
        if folder := self.own_folder:
            return folder_id(folder)
        name = self.path.rpartition("/")[2]
        return name.rpartition(".")[0] or name

    @cached_property
    def is_numbered(self) -> bool:
        return bool(_NUMBERED.match(self.folders[-1] if self.own_folder else self.stem))

    @cached_property
    def enclosing_folders(self) -> list[str]:
        """The folders around the file that could be entities, outermost first. A numbered file is part of none."""
        if _NUMBERED.match(self.stem):
            return []
        written, found = self.path.split("/"), []
        for depth in range(len(self.folders), 0, -1):
            name = self.folders[depth - 1]
            is_numbered = _NUMBERED.match(name)
            if _may_be_one_plan(name) and (is_numbered or any(map(_collected_type, self.folders[: depth - 1]))):
                found.append("/".join(written[:depth]))
            if is_numbered:
                break
        return found[::-1]

    @cached_property
    def is_template(self) -> bool:
        """Whether it is a template, such as `adr-template.md` or `NNNN-title.md`, but not `email-template.md`."""
        written = self.path.rpartition(".")[0].split("/")[-2:]
        return any(map(_is_template_name, (*self.folders, self.stem))) or any(map(_PLACEHOLDER.search, written))

    @cached_property
    def is_sample(self) -> bool:
        """Whether it lies among examples or a tool's prompts. Such a name inside a folder of plans does not count."""
        outer = takewhile(lambda folder: not _collected_type(folder), self.folders)
        return any(map(_SAMPLE_FOLDER.fullmatch, outer))

    @cached_property
    def is_program_data(self) -> bool:
        return any(map(_DATA_FOLDER.fullmatch, self.folders))

    @cached_property
    def is_post(self) -> bool:
        return not _POST_FOLDERS.isdisjoint(self.path.lower().split("/")) and not self.collection

    @cached_property
    def is_on_a_site(self) -> bool:
        return not _SITE_FOLDERS.isdisjoint(self.folders)

    @cached_property
    def _type_from_numbering(self) -> str | None:
        """The type of plan that this style of numbering implies in any folder: `adr-7`, or `text/0007-x` for RFCs."""
        if re.match(r"adr[-_ ]?\d", self.stem):
            return "decision"
        return "rfc" if self.folders[-1:] == ("text",) and re.match(r"\d{4}-[a-z]", self.stem) else None

    @cached_property
    def _type_from_singular_name(self) -> str | None:
        """The kind of plan that the file is named for, if a folder has its plural: `teps/0001/tep.yaml`."""
        word = re.sub(r"[-_ ]?\d.*", "", self.stem)
        is_a_kind = word in _PLAN_WORDS or _ENHANCEMENT_PROPOSAL.fullmatch(word)
        return word if is_a_kind and f"{word}s" in self.folders else None


@lru_cache(maxsize=8192)
def locate(path: str) -> Location:
    """Take a path apart."""
    *folders, name = (part.lstrip("._") for part in path.lower().split("/"))
    stem = name.rpartition(".")[0] or name
    repeats_number = _NUMBERED_IN_FOLDER.fullmatch("/".join([*folders[-1:], stem]))  # As in `03-login/03-01-plan.md`.
    return Location(path, tuple(folders), repeats_number[2] if repeats_number else stem)


def folder_id(folder: str) -> str:
    """Return the id of a folder: its name, without the date that archiving puts before it.

    Specs are sorted into areas, and two areas may each have a `login`. So below `specs` the id includes the areas, as
    in `mobile/login`.
    """
    outer, _, name = folder.rpartition("/")
    below_specs = _AREAS.match(outer) if not _NUMBERED.match(name.lower()) else None
    areas = below_specs[1].split("/") if below_specs else []
    areas = [area for area in areas if _may_be_one_plan(area.lower()) and not _STAGE.fullmatch(area.lower())]
    return "/".join([*areas, _DATE_PREFIX.sub("", name)])


@lru_cache(maxsize=8192)
def type_named(word: str) -> str | None:
    """Return the type of plan that a word such as `bug` or `userStories` stands for."""
    last = "".join(_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", word).lower())[-1:])
    return _collected_type(last) or (last if last in _COLLECTIONS.values() else None)


@lru_cache(maxsize=8192)
def _collected_type(folder: str) -> str | None:
    """Return the type of the plans in a folder of this name, or None if it is not a folder of plans."""
    return "decision" if _DECISIONS.fullmatch(folder) and not folder[0].isdigit() else _COLLECTIONS.get(folder)


def _may_be_one_plan(folder: str) -> bool:
    """Tell whether a folder of this name could be a single entity, as opposed to holding many."""
    return not _collected_type(folder) and folder not in _SITE_FOLDERS and not _ARCHIVE.fullmatch(folder)


def _is_template_name(name: str) -> bool:
    words = {word for word in _words(name) if word.strip("0")}
    return not words.isdisjoint(_TEMPLATE_WORDS) and words - _TEMPLATE_WORDS <= _GENERIC_TEMPLATE_WORDS


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)
