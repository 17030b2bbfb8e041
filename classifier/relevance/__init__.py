"""Is this page on topic, and how promising is this link? Both are learnt from positive examples alone."""

ON_TOPIC = 0.5  # the relevance from which a page is likelier on topic than not, and is listed by default
MIN_SCORE = 0.005  # of a link, by default: one hit in 200 requests. More ends crawls sooner, and misses more
