"""Scrapy spiders: thin adapters over the frontier."""
