events:
  - {id: market_day, name: Market day, weekday: 3, crowd: 1.5}
  - {id: blackout, name: Blackout, weekday: 6, minutes: 40}
