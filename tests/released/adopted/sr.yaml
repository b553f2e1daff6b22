# yaml-language-server: $schema=schemas/sr.schema.json
rules:
  # A line that needs a fact nobody can learn stops the commit.
  unobtainable-fact: error
