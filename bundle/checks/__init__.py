"""Uses a built app from outside, as a student does. `scripts/check-app` runs these."""
