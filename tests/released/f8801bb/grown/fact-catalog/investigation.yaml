# yaml-language-server: $schema=../schemas/fact-catalog.schema.json
# Everything that can be known. A line may only name facts that stand here.
facts:
  - id: investigation.late_ferry
    description: The night ferry docked an hour after its logged time.
  - id: investigation.on_time
    description: The night ferry docked on time.
    contradicts: [investigation.late_ferry]
