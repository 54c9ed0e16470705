"""Letters whose stroke is no accent to Unicode. Names are joined, and any search is made, as if they had none."""

STROKED = "łøđħı"
UNSTROKED = "lodhi"
