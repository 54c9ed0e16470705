// One commit.

import { commitLink, featureLink, fileLink, forgeLink, personLink, releaseLink } from "../address.js";
import { commitsCard, count, fixesCard, needsLines, tasksCard } from "../cards.js";
import { fixesAmong } from "../counts.js";
import { data } from "../data.js";
import { el, joined } from "../dom.js";
import { hasHash } from "../matching.js";
import { allCommits, events, hasLines } from "../model.js";
import { card, command, facts, list, missing, note } from "../parts.js";
import { subjectOf, suspicion, unnamedNote } from "../rows.js";
import { counted, inline, moment, percent } from "../words.js";
import { affectedCard } from "./affected.js";
import { changesByEntity } from "./events.js";

/** @import { Route } from "../address.js" */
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
        about(commit),
        commit.fix && needsLines("this fix’s suspect, and the versions that have its bug"),
        note(
          commit.body
            ? "For its patch: "
            : "The report has no body for it, or no room. For its whole message and its patch: ",
          command(`git show ${commit.hash?.slice(0, 12)}`),
          !commit.isOnHead && ". The report has the files of HEAD’s commits only.",
        ),
      ),
      commit.body && card("Message", el("pre", { class: "message" }, commit.body.replaceAll("\r\n", "\n"))),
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
function about(commit) {
  const { hash, fix, suspect, feature, releases } = commit;
  const onForge = data.forge && forgeLink(data.forge.commit + hash, "Open on the forge");
  return facts(
    ["Hash", joined([el("span", { class: "hash" }, hash), !commit.isOnHead && "not on HEAD", onForge])],
    ["Author", personLink(commit.person)],
    ["Date", moment(commit.time)],
    feature && ["Feature", featureLink(feature)],
    fix && ["A fix", [`${percent(fix.confidence)} sure: `, inline(fix.reason)]],
    fix?.advisories.length ? ["Advisories", fix.advisories.join(", ")] : null,
    suspect && ["Suspect", joined([commitLink(suspect.commit, subjectOf(suspect.commit)), suspicion(commit)])],
    fix && hasLines && !suspect && ["Suspect", "None is known"],
    releases.length > 0 && ["First released in", list("releases", releases, releaseLink, { first: 4, style: "plain" })],
    !releases.length && commit.whyUnreleased ? ["Releases", commit.whyUnreleased] : null,
    commit.survivingLines > 0 && ["Still at HEAD", counted(commit.survivingLines, "line")],
  );
}
