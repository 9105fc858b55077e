"""Which sentences of an essay use a detail of the article, and which detail."""
