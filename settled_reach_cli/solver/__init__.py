"""What can happen in any playthrough.

`translation/` turns a project into variables and operators. Nothing else here knows what a key of the format means.
"""
