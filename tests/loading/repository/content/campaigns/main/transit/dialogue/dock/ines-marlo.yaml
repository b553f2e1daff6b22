location: dock
role: clerk
lines:
  - {id: dock_d_003, text: "Forms in the tray, please.", access: [public], situation: [routine]}
