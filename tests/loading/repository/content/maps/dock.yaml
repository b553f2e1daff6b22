%YAML 1.2
--- !Map
size: !Vec2 [40, 22]
layers:
  - signs: [{text: Keep out, trigger: approach}]
--- !Lighting
ambient: 0.4
