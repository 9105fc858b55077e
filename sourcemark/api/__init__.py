"""The REST API. It calls the same lookups and services as the pages."""
