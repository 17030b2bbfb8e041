"""Which whole sites cover a subject broadly: the method of a paper on finding know-how sites."""
