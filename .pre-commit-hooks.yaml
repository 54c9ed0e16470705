- id: gitledger-review
  name: gitledger review
  description: Stop a commit that takes back an earlier fix, and say what else history knows about it.
  entry: gitledger review --staged
  args: [--fail-on, undone]
  language: python
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit]
