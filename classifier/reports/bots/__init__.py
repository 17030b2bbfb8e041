"""Telling bots from people in an access log, after Rajabnia, Zabihi and Vafaei Jahan."""
