- id: sr-lint
  name: sr lint
  description: Checks Settled Reach dialogue for errors, and for lines that can never play.
  # pre-commit sets unstaged edits aside, but not untracked files, which a fresh clone will lack.
  entry: sr lint --tracked
  language: python
  # Most faults span files, and a commit that only deletes one passes no file name at all.
  pass_filenames: false
  always_run: true
  # Otherwise a passing hook hides its warnings.
  verbose: true

- id: sr-prove
  name: sr prove
  description: Searches every playthrough for dead ends, lost lines and broken promises.
  entry: sr prove --tracked
  language: python
  # An edit to any file can break a promise that stands in another.
  pass_filenames: false
  always_run: true
  verbose: true
