"""When and on what the models are fitted, and how their results are saved."""
