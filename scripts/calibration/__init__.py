"""What scripts/calibrate runs."""
