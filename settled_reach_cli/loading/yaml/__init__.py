"""YAML's grammar: encodings, the parser, and nodes with positions."""
