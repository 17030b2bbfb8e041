"""From text to numbers: words, terms, TF-IDF and ridge regression."""
