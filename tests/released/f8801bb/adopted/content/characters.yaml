# yaml-language-server: $schema=../schemas/content.schema.json
# The player characters, and where each one starts. The first is the default.
characters:
  - id: smuggler
    knows:
      contraband.ring_exists: knows_details
      contraband.ring_lattice_components: knows_details
      knowledge.ring_routing_knowledge: knows_details
      location.corridor_b7_drop_site: knows_details
      location.corridor_b7_restricted: knows_of
      location.maintenance_corridors_access: knows_details
      relationship.ring_membership: knows_of
      world.lattice_regulation_active: knows_of
      world.unlicensed_lattice_demand: knows_of
  - id: detective
    knows:
      investigation.manifest_discrepancy: suspects
      investigation.surveillance_gaps: suspects
      contraband.ring_exists: suspects
      location.corridor_b7_restricted: knows_of
      world.lattice_regulation_active: knows_details
      world.commission_sova_jurisdiction: knows_details
