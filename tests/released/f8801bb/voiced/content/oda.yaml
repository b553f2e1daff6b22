role: oda
lines:
  - {id: kept, text: "Good morning.", notes: "Warmly.", access: [public], situation: [routine]}
  - {id: reworded, text: "It is early.", access: [public], situation: [routine]}
  - {id: copied, text: "Good day.", access: [public], situation: [routine]}
  - {id: fresh, text: "Sit down.", access: [public], situation: [routine]}
  - {id: unrecorded, text: "Mind the step.", access: [public], situation: [routine]}
