"""Item pipelines: weight the sections, classify, store. The item is `crawler.items.PageItem`."""
