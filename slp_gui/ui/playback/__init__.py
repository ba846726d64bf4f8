"""A tab's session, the player that turns it into frames, and the views that every tab has."""
