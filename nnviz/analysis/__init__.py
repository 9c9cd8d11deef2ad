"""Answers requests about a run. Each analysis is a pure function of the run at one step."""
