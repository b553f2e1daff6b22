title: Credits
lines:
  - Thank you for playing.
