"""Running a crawl or a fetch on Scrapy's engine."""
