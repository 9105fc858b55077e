"""One essay under review: what the page shows, what it sends back and where it leads."""
