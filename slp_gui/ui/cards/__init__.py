"""The card of a lesson or a handout, and the dialogs that write and collect them."""
