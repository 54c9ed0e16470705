// Which versions have the bug that a fix mends: the two ranges that `gitledger show` gives, and the evidence for each.

import { address, commitLink } from "../address.js";
import { needsLines } from "../cards.js";
import { el, joined } from "../dom.js";
import { commitAt, hasLines, releases } from "../model.js";
import { card, command, note, table } from "../parts.js";
import { details, NO_RELEASES, subjectOf } from "../rows.js";
import { day } from "../words.js";

/** @import { Beginning, BugRow, Range } from "../data.js" */
/** @import { Commit } from "../model.js" */

const TITLE = "Versions that have the bug";

/** @param {Commit} fix @param {Commit[]} copies */
export function affectedCard(fix, copies) {
  if (!releases.length) return card(TITLE, el("p", {}, NO_RELEASES));
  const unknown = el("p", {}, "Not known to this report, so it rules out no version.");
  if (!hasLines) return card(TITLE, unknown, needsLines("the history of each line"));
  const traced = [fix, ...copies].find((each) => each.bug);
  if (!traced?.bug) {
    const show = command(`gitledger show ${fix.hash?.slice(0, 12)}`);
    return card(
      TITLE,
      unknown,
      note("To keep this file small, only the newest fixes have this here. ", show, " tells it."),
    );
  }
  const { bug } = traced;
  return card(
    TITLE,
    el("p", {}, bug.summary),
    bound("Cannot be ruled out", bug.possible, bug, false),
    bound("Likely", bug.likely, bug, true),
    traced !== fix && note("This was worked out from its copy ", commitLink(traced), "."),
  );
}

/**
 * One of the two ranges, and where it begins.
 * @param {string} heading
 * @param {Range[]} ranges
 * @param {BugRow} bug
 * @param {boolean} isLikely
 */
function bound(heading, ranges, bug, isLikely) {
  const beginnings = bug.beginnings.filter(([isOfLikely]) => isOfLikely === isLikely);
  if (!bug.possible.length && !beginnings.length) return null; // The summary has said why.
  const versions = table(
    heading,
    ranges,
    [
      ["Versions", ([series, versions]) => [series && `${series} `, el("span", { class: "range" }, versions)]],
      ["First", ([, , first]) => releaseNamed(first)],
      ["Last", ([, , , last]) => releaseNamed(last)],
      ["Fixed in", ([, , , , fixedIn]) => (fixedIn ? releaseNamed(fixedIn) : "no fix released")],
    ],
    ranges.length, // A range that is folded away would look safe.
  );
  const withoutVersions = beginnings.length ? "No release is in this range." : "Not known.";
  return el(
    "div",
    { class: "bound" },
    el("h3", {}, heading),
    versions || el("p", {}, withoutVersions),
    beginnings.map(beginning),
  );
}

/** @param {Beginning} where */
function beginning([, rank, evidence, line]) {
  const origin = commitAt[rank];
  return el(
    "div",
    { class: "beginning" },
    joined([["Begins with ", commitLink(origin, subjectOf(origin))], day(origin.time)]),
    details(["Evidence: ", evidence, line && [" ", el("code", {}, line)]]),
  );
}

/** @param {string} name */
function releaseNamed(name) {
  return el("a", { href: address("release", name) }, name);
}
