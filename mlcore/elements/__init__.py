"""The parts of an essay's argument: lead, position, claims, support and the rest."""
