"""A paper's claims, tried over seeds."""
