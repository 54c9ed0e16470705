"""The deep layer `words`: the words in each commit's changed lines, which narrow down the commits for `search -S`."""
