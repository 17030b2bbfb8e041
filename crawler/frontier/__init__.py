"""Which link is next. This is policy only: it knows neither Scrapy nor SQL."""
