"""Letters with a stroke, and their plain forms.

Unicode does not treat a stroke as an accent, so removing accents leaves these letters as they are. The code that
compares names and the code that searches both replace them by this table.
"""

STROKED = "łøđħı"
UNSTROKED = "lodhi"
