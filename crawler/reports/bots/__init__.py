"""Reading access logs, and reporting on the bots in them."""
