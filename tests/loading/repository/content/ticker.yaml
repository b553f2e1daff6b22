headlines:
  - id: dock_d_001
    text: Freight up # again
  - id: ticker_002
    text: Gate report: delays
