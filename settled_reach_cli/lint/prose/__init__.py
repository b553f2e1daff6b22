"""What the rules on prose share."""
