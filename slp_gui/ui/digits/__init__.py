"""The Digits tab: image sets."""
