"""The implementation of scripts/calibrate."""
