"""One archive that holds everything, and loads into any later release on either database."""
