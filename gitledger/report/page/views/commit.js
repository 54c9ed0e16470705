// One commit.

import {
  commitLink,
  featureLink,
  fileLink,
  externalLink,
  personLink,
  pullRequestLink,
  releaseLink,
} from "../address.js";
import { commitsCard, count, fixesCard, needsLines, tasksCard } from "../cards.js";
import { fixesAmong } from "../counts.js";
import { data, rows } from "../data.js";
import { el, joined } from "../dom.js";
import { inline } from "../markdown.js";
import { hasHash } from "../matching.js";
import { allCommits, events, hasLines, releases } from "../model.js";
import { card, command, facts, list, missing, note } from "../parts.js";
import { NO_RELEASES, subjectOf, suspicion, unnamedNote } from "../rows.js";
import { counted, moment, percent } from "../words.js";
import { affectedCard } from "./affected.js";
import { changesByEntity } from "./events.js";

/** @import { Route } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { Commit } from "../model.js" */
/** @import { View } from "../parts.js" */

/** @param {Route} route @returns {View} */
export function commitView(route) {
  const found = allCommits.filter((commit) => hasHash(commit, route.name.toLowerCase()));
  if (!found.length || !route.name) return missing("commit", route.name, unnamedNote());
  if (found.length > 1) return { title: `Hashes that begin with “${route.name}”`, body: commitsCard("Commits", found) };
  const [commit] = found;
  const own = events.filter((event) => event.commit === commit.rank);
  const copies = allCommits.filter((other) => other !== commit && other.fix && other.fix.key === commit.fix?.key);
  return {
    title: commit.subject || "Commit",
    heading: subjectOf(commit),
    kind: commit.isMerge ? "Merge" : commit.fix?.is_security ? "Security fix" : commit.fix ? "Fix" : "Commit",
    body: [
      card(
        null,
        about(commit, copies),
        needsLines(commit.fix ? "this fix’s suspect" : "the later fixes that suspect this commit"),
        problemsOf(commit),
        note(
          "For its patch: ",
          gitShow(commit),
          !commit.isOnHead && ". The report has the files of HEAD’s commits only.",
        ),
      ),
      messageCard(commit),
      commit.fix && affectedCard(commit, copies),
      commit.files.length > 0 &&
        card(
          ["Files, by their latest names", count(commit.files)],
          list("files", commit.files, (file) => [fileLink(file), file.goneKey && " (gone)"], {
            first: 12,
            style: "plain",
          }),
        ),
      tasksCard([commit]),
      own.length > 0 && card("Changes to tasks and plans", changesByEntity(own)),
      fixesCard("Fixes that suspect it", fixesAmong(allCommits.filter((other) => other.suspect?.commit === commit))),
      commitsCard("Copies of this fix", copies),
    ],
  };
}

/** @param {Commit} commit */
function gitShow({ hash }) {
  return command(`git show ${hash?.slice(0, 12)}`);
}

/** What git could not tell of a commit. @param {Commit} commit */
function problemsOf({ rank }) {
  const own = rows(data.problems).filter(({ commit }) => commit === rank);
  return (
    own.length > 0 && [
      note("Not all of it could be read:"),
      list("problems", own, ({ path, detail }) => joined([path, inline(detail)]), { first: 3, style: "changes" }),
    ]
  );
}

/** @param {Commit} commit */
function messageCard(commit) {
  const { hasBody, body, isBodyCut } = commit;
  if (!hasBody) return card("Message", note("It has only a subject, and no body."));
  const rest = [" to keep this file small. ", gitShow(commit), " has the whole message."];
  return card(
    "Message",
    body
      ? el("pre", { class: "message" }, body.replaceAll("\r\n", "\n"), isBodyCut && "…")
      : note("It has a body, which was left out", rest),
    isBodyCut && note("The body is cut here", rest),
  );
}

/**
 * A fix's best suspect. A copy that has none of its own shows that of another copy.
 * @param {Commit[]} copies The fix comes first.
 */
function suspectOf(copies) {
  const traced = copies.find((copy) => copy.suspect);
  if (!traced?.suspect) return hasLines ? "None was found" : "Not known to this report";
  const { commit } = traced.suspect;
  return joined([
    commitLink(commit, subjectOf(commit)),
    suspicion(traced),
    traced !== copies[0] && ["found from its copy ", commitLink(traced)],
  ]);
}

/** @param {Commit} commit @returns {[string, Child]} */
function releasesOf(commit) {
  if (commit.releases.length) {
    return ["First released in", list("releases", commit.releases, releaseLink, { first: 4, style: "plain" })];
  }
  return ["Releases", releases.length ? (commit.whyUnreleased ?? "None was found.") : NO_RELEASES];
}

/** @param {Commit} commit @param {Commit[]} copies */
function about(commit, copies) {
  const { hash, fix, feature, pullRequests } = commit;
  const onForge = data.forge && externalLink(data.forge.commit + hash, "Open on the forge");
  return facts(
    ["Hash", joined([el("span", { class: "hash" }, hash), !commit.isOnHead && "not on HEAD", onForge])],
    ["Author", personLink(commit.person)],
    ["Date", moment(commit.time)],
    pullRequests && [
      "Pull request",
      joined(
        pullRequests.map((name) => pullRequestLink(name)),
        ", ",
      ),
    ],
    feature && ["Feature", featureLink(feature)],
    fix && ["A fix", [`${percent(fix.confidence)} sure: `, inline(fix.reason)]],
    fix?.advisories.length ? ["Advisories", fix.advisories.join(", ")] : null,
    fix && ["Suspect", suspectOf([commit, ...copies])],
    releasesOf(commit),
    commit.survivingLines > 0 && ["Still at HEAD", counted(commit.survivingLines, "line")],
  );
}
