location: bar
lines:
  - {id: bar_pim_001, role: cook, text: "Soup is off.", access: [public], situation: [routine]}
  - {id: bar_d_002, role: singer, text: "Any requests?", access: [public], situation: [routine], tags: [yusra]}
