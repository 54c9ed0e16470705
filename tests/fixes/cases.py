"""Judging many small commits with one index."""


def judge_cases(repo, before, cases, columns):
    """Commit each (message, files) on top of the same files, and return these columns of its classification."""
    commits = []
    for message, files in cases:
        commits.append(("reset", {path: None for _, written in commits[-1:] for path in written} | before))
        commits.append((message, files))
    repo.import_commits(
        [(message, {path: text and text.encode() for path, text in files.items()}) for message, files in commits]
    )
    return repo.rows(f"select {columns} from classifications join commits using (hash) order by date")[1::2]
