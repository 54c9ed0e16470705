// Which versions have the bug that a fix mends.

import { address, commitLink } from "../address.js";
import { el } from "../dom.js";
import { commitAt, hasLines, releases } from "../model.js";
import { card, command, facts, note, table } from "../parts.js";
import { subjectOf } from "../rows.js";

/** @import { Beginning } from "../data.js" */
/** @import { Child } from "../dom.js" */
/** @import { Commit } from "../model.js" */

const TITLE = "Versions that have the bug";

/** @param {Commit} fix @param {Commit[]} copies */
export function affectedCard(fix, copies) {
  if (!hasLines || !releases.length) return null;
  const bug = [fix, ...copies].find((each) => each.bug)?.bug;
  if (!bug) {
    const show = command(`gitledger show ${fix.hash?.slice(0, 12)}`);
    return card(TITLE, note("To keep this file small, only the newest fixes have this here. ", show, " tells it."));
  }
  const ranges = [
    ...bug.possible.map((range) => ({ isLikely: false, range })),
    ...bug.likely.map((range) => ({ isLikely: true, range })),
  ];
  return card(
    TITLE,
    table(
      "affected",
      ranges,
      [
        ["Range", ({ isLikely }) => rangeName(isLikely)],
        ["Versions", ({ range: [series, versions] }) => `${series} ${versions}`],
        ["First", ({ range: [, , first] }) => releaseNamed(first)],
        ["Fixed in", ({ range: [, , , fixedIn] }) => (fixedIn ? releaseNamed(fixedIn) : "no fix released")],
      ],
      ranges.length, // A range that is folded away would look safe.
    ),
    bug.beginnings.length > 0 && facts(...bug.beginnings.map(beginning)),
    note(bug.summary),
  );
}

/** @param {Beginning} where @returns {[string, Child]} */
function beginning([isLikely, commit, evidence, line]) {
  const origin = commitLink(commitAt[commit], subjectOf(commitAt[commit]));
  return [`${rangeName(isLikely)} since`, [origin, el("p", {}, evidence, line && [" ", el("code", {}, line)])]];
}

/** @param {boolean} isLikely */
function rangeName(isLikely) {
  return isLikely ? "Likely" : "Not ruled out";
}

/** @param {string} name */
function releaseNamed(name) {
  return el("a", { href: address("release", name) }, name);
}
