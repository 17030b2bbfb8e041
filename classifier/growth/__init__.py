"""Finding the categories that a tree lacks, and naming them."""
