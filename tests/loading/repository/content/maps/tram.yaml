lines:
  - {id: red, stops: [dock, bar], minutes: 4}
