"""Serves a Python file as a worker. The harness, in C++, does all the checking and timing."""
