base: &tool {weight: 2, stack: 1}
items:
  - {<<: *tool, id: item.crowbar, description: Opens crates.}
  - {<<: *tool, id: item.torch, description: Lights corners, weight: 1, weight: 3}
