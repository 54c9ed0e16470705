"""The deep layer `lines`: who wrote each line, found by replaying every file's edits."""
