"""Item pipelines. An item is a `Visit`: one request with its page, links and outcome."""
