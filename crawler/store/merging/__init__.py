"""The SQL of `webgrove merge`. The file being read is attached as `source`; the one written is `main`."""
