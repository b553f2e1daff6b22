location: bar
role: bartender
lines:
  - {id: bar_d_001, text: "Same again?", access: [public], situation: [routine]}
