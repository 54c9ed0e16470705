// Which versions have the bug that a fix mends.

import { address, commitLink } from "../address.js";
import { el } from "../dom.js";
import { commitAt, hasLines, releases } from "../model.js";
import { card, command, note, table } from "../parts.js";
import { subjectOf } from "../rows.js";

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
    table("beginnings", bug.beginnings, [
      ["Range", ([isLikely]) => rangeName(isLikely)],
      ["Begins with", ([, commit]) => commitLink(commitAt[commit], subjectOf(commitAt[commit]))],
      ["Evidence", ([, , evidence, line]) => [evidence, line && el("br", {}), line && el("code", {}, line)]],
    ]),
    note(bug.summary),
  );
}

/** @param {boolean} isLikely */
function rangeName(isLikely) {
  return isLikely ? "Likely" : "Not ruled out";
}

/** @param {string} name */
function releaseNamed(name) {
  return el("a", { href: address("release", name) }, name);
}
