"""Steering: scores for links, kept up to date as pages arrive and the models move."""
