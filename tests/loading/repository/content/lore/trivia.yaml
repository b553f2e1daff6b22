facts:
  - The station turns twice an hour.
