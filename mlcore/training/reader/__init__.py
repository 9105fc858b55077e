"""Makes the locator's adapter."""
