"""What makes a write safe: the lock, the journal, each file's swap, and recovery after a kill."""
