"""One crawl over several workers. Each owns a share of the hosts, and Redis carries links between them."""
