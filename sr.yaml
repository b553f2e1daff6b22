# yaml-language-server: $schema=schemas/sr.schema.json

# The sample is written for a game that has these features, and loads what `sr build` writes.
# Take out any that your game lacks, and `sr lint` shows what its players would get.
game:
  reads: [npc, any_role, dialogue_character, dialogue_prerequisites, once, outcome, speaker, npc_knows, knows_that,
          played, any_of, unless, added_triggers, replies, variables, since, automatic, dialogue_priority]
  loads: build

vocabulary:
  # Triggers of this story's own, raised by content/events.yaml.
  triggers: [find_evidence, work_it_out]
