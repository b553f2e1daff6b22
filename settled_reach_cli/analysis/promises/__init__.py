"""Does every playthrough keep to what the writers promised?"""
