# Written by `sr build`. Edit the source, not this file.
facts:
  - id: investigation.late_ferry
    description: "The night ferry docked an hour after its logged time."
  - id: investigation.on_time
    description: "The night ferry docked on time."
