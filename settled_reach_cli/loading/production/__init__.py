"""The files that follow the writing: translations, and the record of accepted takes."""
