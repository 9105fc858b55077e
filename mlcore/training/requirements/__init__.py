"""Makes the weights that tell a requirement's kind from its wording."""
