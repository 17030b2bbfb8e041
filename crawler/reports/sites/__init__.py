"""Ranking the sites of a directory: its inputs and its reports."""
