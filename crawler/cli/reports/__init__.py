"""Printing the reports."""
