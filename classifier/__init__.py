"""Turns pages into numbers and decisions. Works alone: it knows neither Scrapy nor SQLite."""
