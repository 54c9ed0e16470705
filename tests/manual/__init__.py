"""Runs every `console` block of README.md and docs/*.md, and compares what it prints with the page.

To add an example to a page, write its commands and leave out their output:

    ```console
    $ git switch -q tidy-uploads
    $ gitledger review
    ```

Then `python -m tests.manual docs/review.md` fills in the real output. `just docs` does that for all pages. Read the
result before you commit it, and never edit it by hand.

- Each page starts in `~/src/shop`, a fresh copy of the project that `example.py` builds. It is on `main`, and indexed
  with the layers `lines`, `functions` and `diffs`. The blocks of a page run in order, and each finds the files, the
  current folder and the `$?` that the last one left. Shell variables do not carry over.
- Commands run in bash, on a terminal of 120 columns. A command goes on in the next line while a quote or a
  here-document is open, and after a `\\`, `|` or `&&`. Give git `-q`, since its messages differ between versions.
- A command that fails must be followed by `echo $?`, so that no error gets onto a page unnoticed.
- `gitledger watch &` runs until `kill %1` or the page's end. After each command that moves a ref, the line that `watch`
  prints is waited for, and counts as that command's output. So move refs only once in a command.
- Commits get a fixed author and clock, and so the same hashes in every run.
- `pages.VARYING` lists what may differ between the page and a run. A query needs an `order by` that leaves no ties.

A command that cannot run here, such as one that needs the network, goes into an `sh` block, without output. A page that
needs other history makes it with git in its own block. A change to `example.py` changes the later hashes on every page.
"""
