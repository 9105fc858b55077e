"""Makes the locator's adapter: the shipped one, and a school's own."""
