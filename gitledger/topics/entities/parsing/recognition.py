"""Telling plans from the pages, posts, notes and data that look like them."""

import re
from collections.abc import Mapping

from gitledger.topics.entities.model import Snapshot
from gitledger.topics.entities.parsing.fields import is_planning_status
from gitledger.topics.entities.parsing.locations import Location, type_named

_NEAR_THE_TOP = 4000
_STATUS_LABEL = re.compile(r"[\n|>][^\w\n]{0,12}(?:\d\W{1,4}|current |_+)?status(?![^\W_])")
_NUMBERED_DECISION = re.compile(r"(?:^|/)(?:adrs?|decisions)/(?:.*/)?(?:[a-z]+[-_ ]?)?\d[^/]*\.m\w+$", re.IGNORECASE)
_PUBLISHING_STATUSES = {"auto-draft", "future", "inherit", "private", "published", "trash"}
_CALLOUT_STATUSES = {"caution", "danger", "error", "info", "note", "success", "tip", "warning"}
_ABOUT_THE_PROJECT = {"agents", "changelog", "changes", "claude", "contributing", "index", "readme", "security"}
_README_STEMS = {"index", "readme"}
_NEED_NO_STATUS = {"decision", "proposal", "rfc", "rfd"}
_FOLDERS_OF_CHECKLISTS = {"backlog", "doing", "done", "in-progress", "plans", "todo"}
_WORDS_IN_A_LABEL = 3


def is_numbered_decision(location: Location) -> bool:
    return bool(_NUMBERED_DECISION.search(location.path))


def may_be_a_plan(location: Location, front_matter_keys: set[str], body: str) -> bool:
    """A quick test that rules out most documents that do not declare themselves entities, before they are parsed."""
    if is_numbered_decision(location):
        return True
    if location.is_sample or location.is_post or (location.stem in _ABOUT_THE_PROJECT and not location.own_folder):
        return False
    is_readme = location.stem in _README_STEMS
    if is_readme and not (location.collection or location.is_numbered):
        return False
    if location.collection in _NEED_NO_STATUS or not front_matter_keys.isdisjoint(("status", "state")):
        return True
    if not is_readme and (location.collection or location.own_folder):
        return True
    comment_end = body.find("-->") if "<!--" in body[:_NEAR_THE_TOP] else 0
    top = f"\n{body[: comment_end + _NEAR_THE_TOP].lower()}"
    return "status" in top and bool(_STATUS_LABEL.search(top))


def is_post(attributes: Mapping[str, str], location: Location) -> bool:
    """Tell whether a document is a blog post, whose status is only about publishing it."""
    status = attributes.get("status", "").lower()
    is_exported = status == "publish" or (status in _PUBLISHING_STATUSES and attributes.get("id", "").isdigit())
    return location.is_post or (not location.collection and (is_exported or attributes.get("layout") == "post"))


def is_plan_tag(tag: str, attributes: Mapping[str, str], location: Location) -> bool:
    """Tell whether a Markdoc tag declares a plan, and does not just give a page an anchor or a callout."""
    anchor, status = attributes.get("id", ""), attributes.get("status")
    is_ticket = anchor[:1].isupper() and any(map(str.isdigit, anchor))
    if status is not None and status.lower() not in _CALLOUT_STATUSES:
        return True
    return bool((anchor or status) and (is_ticket or type_named(tag) or location.collection))


def is_plan_by_status(status: str, location: Location, *, is_stated_in_body: bool) -> bool:
    """Tell whether a document that does not declare itself an entity is a plan, judging by its status."""
    is_a_label = len(status.split()) <= _WORDS_IN_A_LABEL
    if location.is_numbered and location.collection:
        return True
    # A site's pages have statuses too: they are drafts, or are marked `new`, or explain some status. So ask for more.
    if location.is_on_a_site:
        has_a_plans_name = location.collection or location.is_numbered or location.named_type
        if is_planning_status(status):
            return bool(has_a_plans_name or (is_stated_in_body and is_a_label))
        return bool(location.collection and is_stated_in_body and is_a_label and location.stem not in _README_STEMS)
    return is_planning_status(status, loosely=True) or bool(location.collection and location.stem not in _README_STEMS)


def is_plan_by_shape(snapshot: Snapshot, location: Location, headings: set[str]) -> bool:
    """Tell whether a document is a plan by its path, id, headings and checkboxes, whatever its status."""
    if not location.collection:
        return bool(location.own_folder and snapshot.criteria and location.stem in ("plan", "tasks"))
    if location.collection in _NEED_NO_STATUS and (location.is_numbered or "decision" in headings):
        return True
    if snapshot.declared_id and (location.collection == "milestone" or snapshot.declared_id[-1].isdigit()):
        return True
    if location.stem in _README_STEMS:
        return False
    if location.own_folder:
        sufficient_stems = ("proposal", "spec", "plan") if location.is_numbered else ("proposal", "spec")
        return bool(snapshot.criteria) or location.stem in sufficient_stems
    return bool(snapshot.criteria) and (
        location.is_numbered or not _FOLDERS_OF_CHECKLISTS.isdisjoint(location.folders[-1:])
    )
