"""Is this page on topic, and how promising is this link? Both are learnt from positive examples alone."""
